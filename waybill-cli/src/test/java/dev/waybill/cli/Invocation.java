package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import picocli.CommandLine;

/** One run of the command, in this process. */
public record Invocation(int status, String out, String err) {

    public static Invocation of(String... arguments) {
        return in(Map.of(), arguments);
    }

    public static Invocation in(Map<String, String> environment, String... arguments) {
        return run(environment, InputStream.nullInputStream(), false, new ByteArrayOutputStream(), arguments);
    }

    /** In a terminal of 100 columns, where a person types this. */
    public static Invocation typing(String typed, Map<String, String> environment, String... arguments) {
        return run(
                environment,
                new ByteArrayInputStream(typed.getBytes(UTF_8)),
                true,
                new ByteArrayOutputStream(),
                arguments);
    }

    public static Invocation run(
            Map<String, String> environment,
            InputStream input,
            boolean interactive,
            ByteArrayOutputStream out,
            String... arguments) {
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(input, out, interactive, () -> 100);
        CommandLine command = Cli.commandLine(Main.forArguments(arguments), environment, terminal)
                .setErr(new PrintWriter(err));
        return new Invocation(Cli.execute(command, arguments), out.toString(UTF_8), err.toString());
    }

    public JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }

    public void assertRefused(int expectedStatus, String explanation) {
        assertThat(err).hasLineCount(1).contains(explanation);
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(expectedStatus);
    }
}
