package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SealedValuesTest {

    private static final String TEXT = "\"$sealed:1:";

    private static final List<String> PIECES =
            List.of(TEXT, "\"$sealed:", "$sealed:1:", "$", "\"", "%", "\u00a4", "\0", "abc");

    @Test
    void everyStartOfAnEnvelopeIsCounted() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            StringBuilder built = new StringBuilder();
            random.ints(random.nextInt(10), 0, PIECES.size()).forEach(i -> built.append(PIECES.get(i)));
            String payload = built.toString();
            int expected = (payload.length() - payload.replace(TEXT, "").length()) / TEXT.length();

            assertThat(SealedValues.atMost(payload.getBytes(ISO_8859_1)))
                    .as(payload)
                    .isEqualTo(expected);
        }
    }
}
