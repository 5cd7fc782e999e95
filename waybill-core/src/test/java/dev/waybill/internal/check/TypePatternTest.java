package dev.waybill.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypePatternTest {

    @Test
    void matchesPartByPart() {
        Random random = new Random(7);
        int matches = 0;
        for (int i = 0; i < 20_000; i++) {
            List<String> pattern = parts(random, "a", "b", "ab", "*", "*");
            List<String> type = parts(random, "a", "b", "ab");
            boolean expected = matches(pattern, type);
            assertThat(TypePattern.parse(String.join(".", pattern)).matches(String.join(".", type)))
                    .as("%s against %s", pattern, type)
                    .isEqualTo(expected);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isBetween(2000, 18_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "a.", ".a", "a..b", "a*", "a.**", "a. b"})
    void refusesMalformedPatterns(String pattern) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TypePattern.parse(pattern))
                .withMessageContaining("pattern");
    }

    private static boolean matches(List<String> pattern, List<String> type) {
        if (pattern.isEmpty() || type.isEmpty()) {
            return pattern.isEmpty() && type.isEmpty();
        }
        List<String> restOfPattern = pattern.subList(1, pattern.size());
        List<String> restOfType = type.subList(1, type.size());
        return pattern.get(0).equals("*")
                ? matches(restOfPattern, restOfType) || matches(pattern, restOfType)
                : pattern.get(0).equals(type.get(0)) && matches(restOfPattern, restOfType);
    }

    private static List<String> parts(Random random, String... choices) {
        return random.ints(1 + random.nextInt(5), 0, choices.length)
                .mapToObj(i -> choices[i])
                .toList();
    }
}
