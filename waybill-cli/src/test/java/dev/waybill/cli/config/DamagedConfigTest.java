package dev.waybill.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedConfigTest {

    @Test
    void durations() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> assertThat(Durations.parse(text)).isGreaterThanOrEqualTo(Duration.ZERO))
                .survivesDamageTo("9999999999d 2h30m5s 100ms", "0");
    }

    @Test
    void variables() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class, text -> new Variables(Map.of("A", "hunter2")).expand(text))
                .hiding("hunter2")
                .survivesDamageTo("x${A}$${B}${C:-{d}}");
    }

    @Test
    void files(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("settings.yaml");
        ParserCheck.refusingWith(
                        WrongFile.class,
                        text -> ConfigFile.read(Files.write(file, text.getBytes(UTF_8)), Map.of("A", "5"), top -> {
                            top.section(List.of("server"));
                            YamlPlace server = top.in("server");
                            server.section(List.of("count", "wait"));
                            server.in("count").value(Integer.class);
                            return server.in("wait").value(Duration.class);
                        }))
                .survivesDamageTo("x-a: &a {wait: 1s}\nx-b: [[[1]], *a]\nserver:\n  <<: *a\n  count: ${A}\n");
    }
}
