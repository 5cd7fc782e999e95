package dev.waybill;

import java.util.List;

/**
 * Whether all is well with a node or an installation.
 *
 * @param problems one sentence for each thing that is in the way
 */
public record Health(List<String> problems) {

    public Health {
        problems = List.copyOf(problems);
    }

    public boolean healthy() {
        return problems.isEmpty();
    }
}
