package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import picocli.CommandLine;

/** One run of the command, in this process. */
record Invocation(int status, String out, String err) {

    static Invocation of(String... arguments) {
        return in(Map.of(), arguments);
    }

    static Invocation in(Map<String, String> environment, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandLine command = Cli.commandLine(new Main(), environment)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err));
        return new Invocation(Cli.execute(command, arguments), out.toString(), err.toString());
    }

    JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }

    void assertRefused(int expectedStatus, String explanation) {
        assertThat(err).hasLineCount(1).contains(explanation);
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(expectedStatus);
    }
}
