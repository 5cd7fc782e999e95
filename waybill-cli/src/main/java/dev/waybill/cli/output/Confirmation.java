package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.CommandFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin for commands that destroy or repeat work. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Confirmation {

    private final Terminal terminal;

    @Option(
            names = {"-y", "--yes"},
            order = 71,
            description = "Do not ask first. Without a terminal it is required.")
    private boolean yes;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    public Confirmation(Terminal terminal) {
        this.terminal = terminal;
    }

    /**
     * Returns only if the work may go ahead.
     *
     * @param plan whole sentences that say what will be touched, and how much
     */
    public void require(String plan) {
        if (yes) {
            return;
        }
        if (!terminal.interactive()) {
            throw CommandFailure.usage(plan + " There is no terminal to ask in, so give --yes to go ahead.");
        }
        PrintWriter err = spec.commandLine().getErr();
        Width.wrap(Escape.text(plan), terminal.columns().getAsInt()).forEach(err::println);
        err.print("Go ahead? [y/N] ");
        err.flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw CommandFailure.failed("Nothing was changed.");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
