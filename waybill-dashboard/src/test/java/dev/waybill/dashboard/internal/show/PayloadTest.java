package dev.waybill.dashboard.internal.show;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.fields.SealedValues;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadTest {
    @Test
    void jsonKeepsEveryDigitEscapeAndRepeatedName() {
        Payload payload =
                of("\uFEFF{\"a\" : 10.50,\"a\":[9223372036854775807,1E+2,-0.123456789012345678901234567890,{ }],"
                        + "\r\n\"b\":\"\\u0000 \\\" 😀, {:}\",\"c\":null}");

        assertThat(payload.text()).isEqualTo("""
                {
                  "a": 10.50,
                  "a": [
                    9223372036854775807,
                    1E+2,
                    -0.123456789012345678901234567890,
                    {}
                  ],
                  "b": "\\u0000 \\" 😀, {:}",
                  "c": null
                }""");
    }

    @Test
    void sealedAndErasedValuesAreMarkedAndLookalikesAreNot() {
        Payload payload = of("[\"" + SealedValues.envelope(7, new byte[40]) + "\",\"$erased\",\"sealed with key 7\"]");

        assertThat(payload.pieces())
                .filteredOn(piece -> !piece.kind().isEmpty())
                .containsExactly(
                        new Payload.Piece("sealed", "sealed with key 7"),
                        new Payload.Piece("sealed", "erased"),
                        new Payload.Piece("string", "\"sealed with key 7\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"a\":", "1 2", "<xml/>", "]"})
    void whatIsNotJsonIsShownAsItIs(String text) {
        assertThat(of(text).format()).isEqualTo("text");
        assertThat(of(text).text()).isEqualTo(text);
    }

    @Test
    void whatIsNotTextIsDumped() {
        assertThat(Payload.of(new byte[] {-1, 0, 'A'}).text()).matches("0000  ff 00 41 +\\.\\.A\n");
    }

    @Test
    void hugeAndDeepPayloadsAreCut() {
        for (String text : new String[] {
            '"' + "\\n😀".repeat(500_000) + '"',
            "[".repeat(900) + "1,".repeat(9999) + "1" + "]".repeat(900),
            "😀".repeat(99_999)
        }) {
            Payload payload = of(text);
            assertThat(payload.cut()).isTrue();
            assertThat(payload.text().length()).isBetween(60_000, 140_000);
            assertThat(UTF_8.newEncoder().canEncode(payload.text())).isTrue();
        }
    }

    private static Payload of(String text) {
        return Payload.of(text.getBytes(UTF_8));
    }
}
