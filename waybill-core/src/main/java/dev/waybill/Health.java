package dev.waybill;

import java.util.List;

/**
 * Whether a node can do its work.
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
