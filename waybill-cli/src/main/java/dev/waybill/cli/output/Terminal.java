package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * What a command is connected to.
 *
 * @param interactive whether a person is at both ends
 * @param columns how wide the window is now
 */
public record Terminal(InputStream in, OutputStream out, boolean interactive, IntSupplier columns) {

    private static final int USUAL_COLUMNS = 100;

    /** It passes by {@code System.out}, which would hide a closed pipe or a full disk. */
    public static Terminal ofThisProcess() {
        return new Terminal(System.in, new FileOutputStream(FileDescriptor.out), hasPerson(), Terminal::measure);
    }

    /** Whether it can move the cursor. */
    public boolean redraws(Map<String, String> environment) {
        return interactive && !"dumb".equals(environment.get("TERM"));
    }

    public boolean hasColour(Map<String, String> environment) {
        return redraws(environment) && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Some JDKs from 22 on have a console even in a pipe, and a method to tell. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasPerson() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException before22) {
            return true;
        }
    }

    /** Java cannot ask the terminal itself. */
    private static int measure() {
        ProcessBuilder stty = new ProcessBuilder("stty", "size")
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try (InputStream answer = stty.start().getInputStream()) {
            String size = new String(answer.readAllBytes(), UTF_8).strip();
            return size.matches("\\d+ [1-9]\\d{1,3}") ? Integer.parseInt(size.replaceFirst(".* ", "")) : USUAL_COLUMNS;
        } catch (IOException noStty) {
            return USUAL_COLUMNS;
        }
    }
}
