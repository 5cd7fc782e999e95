package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Invocation;
import dev.waybill.cli.output.Tone.Styled;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputTest {

    @ParameterizedTest
    @CsvSource({"0, 0s", "59, 59s", "60, 1m", "61, 1m1s", "3659, 1h", "5400, 1h30m", "90000, 1d1h", "604800, 7d"})
    void aDurationHasAtMostTwoUnits(long seconds, String text) {
        assertThat(Words.duration(Duration.ofSeconds(seconds))).isEqualTo(text);
    }

    @Test
    void wideLettersAlignAndOnlyProseIsCut() {
        String words = "word ".repeat(9).strip();
        assertThat(table().drain(60, Styled::text))
                .startsWith("KEY       N  ERROR", "東京  1,000  " + words, " ".repeat(13) + words)
                .endsWith(" ".repeat(13) + "word …", "abc       -  short");
        assertThat(table().drain(20, Styled::text)).containsSequence("東京  1,000", "    word word word");
        assertThat(table().drain(Integer.MAX_VALUE, Styled::text).get(1))
                .endsWith("word ".repeat(40).strip());
    }

    @Test
    void colourNeedsATerminalAndYieldsToNoColor() {
        assertThat(Invocation.typing("", Map.of(), "--help").out()).contains("\033[");
        assertThat(Invocation.typing("", Map.of("NO_COLOR", "1"), "--help").out())
                .doesNotContain("\033");
        assertThat(Invocation.typing("", Map.of("TERM", "dumb"), "--help").out())
                .doesNotContain("\033");
        assertThat(Invocation.of("--help").out()).doesNotContain("\033");
    }

    @Test
    void aShellReadsASuggestedWordAsItWas() throws IOException {
        List<String> words = List.of("plain-1", "a b", "it's", "$(id) `id` * ~ !", "line\nbreak\033'\\");
        String script = words.stream().map(Escape::word).collect(Collectors.joining(" ", "printf '%s|' ", ""));

        assertThat(script).doesNotContain("\n", "\033");
        assertThat(new ProcessBuilder("bash", "-c", script).start().getInputStream())
                .asString(UTF_8)
                .isEqualTo(String.join("|", words) + "|");
    }

    private static Table table() {
        return new Table("KEY", ">N", "ERROR")
                .endingInProse()
                .row("東京", 1000, "word ".repeat(40))
                .row("abc", null, "short");
    }
}
