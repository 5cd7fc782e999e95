package dev.waybill.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {

    private static final int RUNS = 2_000;

    private final Random random = new Random(20_261_225);

    @ParameterizedTest
    @CsvSource({"500ms,PT0.5S", "1s,PT1S", "1h30m,PT1H30M", "1h 30m,PT1H30M", "7d,P7D", "1m1ms,PT1M0.001S", "0,PT0S"})
    void durationsHaveTheirUnits(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "s", "-1s", "1.5s", "1s1h", "1s1s", "1M", "99999999999999999999d"})
    void aDoubtfulDurationIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessageContaining("1h30m");
    }

    @Test
    void anyTextIsADurationOrGetsTheAdvice() {
        int taken = 0;
        for (int i = 0; i < RUNS; i++) {
            try {
                assertThat(Durations.parse(randomText("0199dhms -."))).isGreaterThanOrEqualTo(Duration.ZERO);
                taken++;
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining("1h30m");
            }
        }
        assertThat(taken).isPositive();
    }

    @Test
    void aDurationIsTheSumOfItsParts() {
        for (int i = 0; i < RUNS; i++) {
            long[] n = random.longs(5, 0, 10_000_000_000L).toArray();
            assertThat(Durations.parse(n[0] + "d" + n[1] + "h" + n[2] + "m" + n[3] + "s" + n[4] + "ms"))
                    .isEqualTo(Duration.ofDays(n[0])
                            .plusHours(n[1])
                            .plusMinutes(n[2])
                            .plusSeconds(n[3])
                            .plusMillis(n[4]));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a${SET}b${SET}           | axbx
            ${SET:-other}            | x
            <${EMPTY}>               | <>
            ${EMPTY:-other}          | other
            ${UNSET:-a:-b.{module}}  | a:-b.{module}
            ${SET:-events.{module}}  | x
            $${SET} $$ $SET          | ${SET} $$ $SET
            """)
    void variablesAreReplaced(String text, String expected) {
        assertThat(new Variables(Map.of("SET", "x", "EMPTY", "")).expand(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"${", "${}", "${hunter2", "${hunter2:x}", "${2hunter}", "${A:-${hunter2}}"})
    void aMalformedVariableIsNotQuoted(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Variables(Map.of()).expand(text))
                .withMessageContaining("write $${")
                .withMessageNotContaining("hunter");
    }

    @Test
    void anyTextPassesUnchangedThroughAVariableOrAnEscape() {
        for (int i = 0; i < RUNS; i++) {
            String text = randomText("$${{}}A:- \n\"#\\");
            Variables variables = new Variables(Map.of("A", text));

            assertThat(variables.expand("<${A}>")).isEqualTo("<" + text + ">");
            assertThat(variables.expand(text.replace("${", "$${"))).isEqualTo(text);
        }
    }

    private String randomText(String alphabet) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(12), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
        return text.toString();
    }
}
