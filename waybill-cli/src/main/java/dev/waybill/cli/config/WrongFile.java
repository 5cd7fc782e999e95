package dev.waybill.cli.config;

import java.util.List;

/** Everything that is wrong with a file, as lines for its author. */
public final class WrongFile extends RuntimeException {

    WrongFile(List<String> lines) {
        super(String.join("\n", lines));
    }
}
