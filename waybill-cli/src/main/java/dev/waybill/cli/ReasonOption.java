package dev.waybill.cli;

import picocli.CommandLine.Option;

/** Why something is given up. */
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class ReasonOption {

    @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for whoever asks later.")
    private String text;

    public String text() {
        if (text.isBlank()) {
            throw CommandFailure.usage("--reason is blank. Say why, for whoever asks later.");
        }
        return text;
    }
}
