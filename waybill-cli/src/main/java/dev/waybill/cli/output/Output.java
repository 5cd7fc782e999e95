package dev.waybill.cli.output;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Json;
import dev.waybill.cli.output.Tone.Styled;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * A mixin for all that a command prints. It escapes what it is given. With {@code --json} the lines and tables are
 * dropped, and without it the JSON is, so a command can simply give both.
 */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Output {

    private final Terminal terminal;
    private final Map<String, String> environment;

    @Option(names = "--json", order = 90, description = "Print only JSON on standard output.")
    private boolean json;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    private int columns;

    public Output(Terminal terminal, Map<String, String> environment) {
        this.terminal = terminal;
        this.environment = environment;
    }

    public boolean isJson() {
        return json;
    }

    public Terminal terminal() {
        return terminal;
    }

    /** A map, or one of the operations' reports. */
    public void json(Object answer) {
        if (json) {
            Json.print(out(), answer);
        }
    }

    /** One result in both forms. */
    public void answer(Map<String, ?> fields, String sentence) {
        json(fields);
        paragraph("", sentence);
    }

    /** Pieces of text or {@link Styled} text, side by side. */
    public void line(Object... pieces) {
        print(Arrays.stream(pieces)
                .map(Styled::of)
                .map(piece -> paint(piece.tone().of(Escape.text(piece.text()))))
                .collect(Collectors.joining()));
    }

    /** Prose after a label. In a terminal it wraps between words, and hangs under its own start. */
    public void paragraph(Object label, String text) {
        Styled start = Styled.of(label);
        int indent = Width.of(start.text());
        for (String each : Width.wrap(Escape.text(text), columns() - indent)) {
            line(start, each);
            start = Styled.of(" ".repeat(indent));
        }
    }

    /** Text of many lines. It is indented, so that none of it can pass for the command's own words. */
    public void block(String text) {
        text.lines().forEach(each -> line("  ", each.replace("\t", "    ")));
    }

    public void table(Table table) {
        table.drain(columns(), this::paint).forEach(this::print);
    }

    /** A remark beside the result, on standard error. */
    public void note(String text) {
        spec.commandLine().getErr().println(Escape.text(text));
    }

    /** Exactly these bytes. */
    public void bytes(byte[] bytes) {
        try {
            terminal.out().write(bytes);
            terminal.out().flush();
        } catch (IOException e) {
            throw CommandFailure.failed("Could not write to standard output: " + e.getMessage());
        }
    }

    /** Begins the next frame of a view that repeats. */
    public void newScreen() {
        columns = 0;
        if (!json && terminal.redraws(environment)) {
            out().print("\033[H\033[J");
        } else {
            line();
        }
    }

    /** Whether nobody reads any more, or the disk is full. */
    public boolean isBroken() {
        return out().checkError();
    }

    /** Shows on standard error that something is going on, if it takes long. Print nothing until it is closed. */
    public Progress progress(String what) {
        return new Progress(spec.commandLine().getErr(), terminal.redraws(environment) ? columns() : 0, what);
    }

    public <T> T during(String what, Supplier<T> work) {
        try (Progress shown = progress(what)) {
            return work.get();
        }
    }

    private int columns() {
        if (columns == 0) {
            columns = terminal.interactive() ? terminal.columns().getAsInt() : Integer.MAX_VALUE;
        }
        return columns;
    }

    private String paint(Styled piece) {
        return terminal.hasColour(environment) ? piece.tone().paint(piece.text()) : piece.text();
    }

    private void print(String line) {
        if (!json) {
            out().println(line);
        }
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
