package dev.waybill.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that start their own server, or never get as far as one. */
class DemoTest {

    @Test
    void withWaybillKillsLoseNothing() throws Exception {
        try (DemoProcess demo = new DemoProcess("--events", "300", "--kills", "3", "--seed", "1", "--json")) {
            assertThat(demo.exitStatus()).as(demo.err()).isZero();

            JsonNode result = demo.json();
            assertThat(Stream.of("published", "applied", "lost", "duplicated", "outOfOrder", "kills")
                            .map(field -> result.required(field).asInt()))
                    .containsExactly(300, 300, 0, 0, 0, 3);
            assertThat(result.required("debitsEqualCredits").asBoolean()).isTrue();
            assertThat(result.required("failedEventLanded").asBoolean()).isTrue();
            assertThat(demo.err())
                    .contains("fsync on, synchronous_commit on", "Account 1010 is not in the chart of accounts");
            assertThat(demo.temporaryFiles()).isEmpty();
        }
    }

    @Test
    void killingTheDemoLeavesNoProcessAndNoFile() throws Exception {
        try (DemoProcess demo = new DemoProcess("--events", "20000", "--kills", "0")) {
            Wait.until(() -> demo.out().contains("published"));
            List<ProcessHandle> started = Stream.concat(demo.handle().children(), Stream.of(demo.server()))
                    .toList();
            assertThat(started).hasSizeGreaterThanOrEqualTo(Fleet.SIZE + 2);

            demo.handle().destroyForcibly();

            // A process that has ended has no command, even while nobody has collected its exit status.
            Wait.until(() -> started.stream()
                    .allMatch(process -> process.info().command().isEmpty()));
            assertThat(demo.temporaryFiles()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --events 0        | --events must be from 1
            --kills -1        | --kills must be from 0
            --seed many       | --seed
            --nave            | Did you mean --naive?
            --keep            | --keep needs --url
            --url shop --json | jdbc:postgresql://HOST:PORT/NAME
            """)
    void wrongUsageGetsOneLine(String arguments, String explanation) throws Exception {
        try (DemoProcess demo = new DemoProcess(arguments.split(" "))) {
            assertThat(demo.exitStatus()).isEqualTo(2);
            assertThat(demo.err()).hasLineCount(1).contains(explanation);
            assertThat(demo.out()).isEmpty();
        }
    }
}
