package dev.waybill.cli.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigFileTest {

    private static final String PLAIN = """
            server:
              password: Zoë007
              count: 10
              secure: true
              wait: 90s
            """;

    @TempDir
    private Path folder;

    static Stream<byte[]> spellings() {
        return Stream.of(
                PLAIN.getBytes(UTF_8),
                ("\uFEFF" + PLAIN).getBytes(UTF_8),
                ("\uFEFF" + PLAIN.replace("\n", "\r\n")).getBytes(UTF_16LE),
                ("\uFEFF" + PLAIN).getBytes(UTF_16BE),
                PLAIN.replace("\n", "\r\n")
                        .replace("true", "TRUE")
                        .replace("10", "010")
                        .getBytes(UTF_8),
                PLAIN.strip().getBytes(UTF_8),
                ("# about\n---\n" + PLAIN.replace("\n", "  # why\n\n") + "---\n").getBytes(UTF_8),
                "{server: {password: 'Zoë007', count: \"10\", secure: \"Yes\", wait: 1m30s}}".getBytes(UTF_8),
                """
                x-first: &first { count: &ten 10, secure: false }
                x-second: &second { count: 11, wait: 90s, <<: *second }
                server: { <<: [*first, *second], secure: true, password: Zoë007 }
                """.getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void filesAsPeopleSaveThemReadTheSame(byte[] bytes) throws IOException {
        assertThat(read(bytes)).containsExactly("Zoë007", 10, true, Duration.ofSeconds(90));
    }

    @Test
    void aValueIsTextUntilItsReaderSaysOtherwise() throws IOException {
        assertThat(read("server: {password: 007}").get(0)).isEqualTo("007");
        assertThat(read("server:\n  password: ${TRICKY}")).startsWith("x\"\n  count: 5 # ${TRICKY}", null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            password: *hunter2            | put quotes around it
            password: !hunter2 x          | begins with !
            password: !!hunter2 x         | not valid YAML
            password: &hunter2            | has no value
            password: @hunter2            | begins with punctuation
            password: "hunter2            | does not close
            password: "hunter2\\q"        | single quotes
            password: hunter2: x          | holds a colon
            password: [hunter2]           | Give one value
            {password: x,hunter}          | is not a setting
            {password:hunter2}            | is not a setting
            {password: ${hunter2}}        | such as "${NAME}"
            {password: x, password: hunter2} | already given on line 2
            count: hunter2                | whole number
            count: 1.5                    | whole number
            count: "null"                 | whole number
            count: 99999999999            | up to 2147483647
            secure: hunter2               | true or false
            wait: hunter2                 | 1h30m
            pasword: hunter2              | Did you mean password?
            Pass_Word: hunter2            | Did you mean password?
            colour: hunter2               | The settings here are password, count, secure, wait.
            password: ${A}${B}            | variables A and B are not set
            <<: hunter2                   | takes an alias
            """)
    void aMistakeHasItsLineAndNeverTheValue(String line, String explanation) {
        assertThatThrownBy(() -> read("server:\n  " + line + "\n"))
                .isInstanceOf(WrongFile.class)
                .hasMessageContainingAll("settings.yaml:2: ", explanation)
                .hasMessageNotContaining("hunter");
    }

    @Test
    void whatIsNoSettingsFileIsRefused() {
        assertThatThrownBy(() -> read("# nothing\n")).hasMessageContaining("holds no settings");
        assertThatThrownBy(() -> read("server=hunter2\n")).hasMessageEndingWith(":1: " + YamlTree.GIVE_SETTINGS);
        assertThatThrownBy(() -> read("server:\n\tcount: 1"))
                .hasMessageContaining(":2: This is not valid YAML. Indent");
        assertThatThrownBy(() -> read(PLAIN + "---\n" + PLAIN)).hasMessageContaining(":7: A second document");
        assertThatThrownBy(() -> read(PLAIN.getBytes(ISO_8859_1))).hasMessageContaining("Save it as UTF-8");
        assertThatThrownBy(() -> read(PLAIN + "\u001b[2J")).hasMessageContaining(":6: There is a control character");
        assertThatThrownBy(() -> read("```yaml\n" + PLAIN + "```"))
                .hasMessageContainingAll(":1: This is not valid YAML.", "backtick", "remove a line");
        assertThatThrownBy(() -> read(PLAIN.replace("count: ", "count:\u00a0")))
                .hasMessageContaining("Line 3 has a no-break space");
        assertThatThrownBy(() -> read("#".repeat(2 << 20))).hasMessageContaining("larger than 1 MiB");
        assertThatThrownBy(() -> read("[".repeat(10_000))).hasMessageContaining("nests too deeply");
        assertThatThrownBy(() -> read("x-a: &a [1]\nx-b: [" + "*a,".repeat(501) + "]"))
                .hasMessageContaining("too many aliases");
    }

    @Test
    void aDamagedFileIsReadOrExplainedInPrintableLines() throws IOException {
        Random random = new Random(5);
        String damage = ":{}[]&*!|>'\"%@`#,-?\\\t\n $<\u001b";
        int refused = 0;
        for (int i = 0; i < 1_000; i++) {
            StringBuilder text = new StringBuilder(PLAIN);
            for (int slips = random.nextInt(1, 5); slips > 0; slips--) {
                text.insert(random.nextInt(text.length()), damage.charAt(random.nextInt(damage.length())));
            }
            try {
                read(text.toString());
            } catch (WrongFile e) {
                refused++;
                assertThat(e.getMessage().lines())
                        .as("%s", text)
                        .allMatch(
                                line -> line.matches(".*settings\\.yaml(:\\d+)?: \\P{Cc}+") && !line.contains("ë007"));
            }
        }
        assertThat(refused).isBetween(500, 999);
    }

    private List<Object> read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private List<Object> read(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("settings.yaml"), bytes);
        return ConfigFile.read(file, Map.of("TRICKY", "x\"\n  count: 5 # ${TRICKY}"), top -> {
            top.section(List.of("server"));
            YamlPlace server = top.in("server");
            server.section(List.of("password", "count", "secure", "wait"));
            return Arrays.asList(
                    server.in("password").value(String.class),
                    server.in("count").value(Integer.class),
                    server.in("secure").value(Boolean.class),
                    server.in("wait").value(Duration.class));
        });
    }
}
