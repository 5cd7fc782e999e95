package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Hmac;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyLimitTest {

    private static final String SECRET = "0123456789abcdef";

    private final WebhookVerifier verifier = WebhookVerifier.github(SECRET).withMaxBodyBytes(100);

    @ParameterizedTest
    @CsvSource({"100, true, 200", "100, false, 200", "101, true, 413", "101, false, 413"})
    void theLimitIsExactWhetherOrNotTheLengthIsDeclared(int bytes, boolean declared, int status) throws IOException {
        String body = "x".repeat(bytes);
        Map<String, String> headers =
                Map.of("X-Hub-Signature-256", Hmac.sha256(SECRET, body), "Content-Length", declared ? "" + bytes : "");

        assertThat(verifier.verify(headers, new ByteArrayInputStream(body.getBytes(UTF_8)))
                        .status())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"0, 500", "9, 413", "10, 200"})
    void aBodyThatTheReceiverHasCutIsNotCalledForged(int kept, int status) {
        String body = "x".repeat(10);
        Map<String, String> headers = Map.of("X-Hub-Signature-256", Hmac.sha256(SECRET, body), "Content-Length", "10");

        assertThat(verifier.verify(headers, Arrays.copyOf(body.getBytes(UTF_8), kept))
                        .status())
                .isEqualTo(status);
    }

    @Test
    void aSenderOfOneByteASecondIsGivenUp() throws IOException {
        AtomicLong seconds = new AtomicLong();
        InstantSource time = () -> Instant.ofEpochSecond(seconds.get());
        InputStream drip = new InputStream() {
            @Override
            public int read() {
                seconds.incrementAndGet();
                return 0;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                buffer[offset] = (byte) read();
                return 1;
            }
        };

        assertThat(verifier.withClock(time.withZone(ZoneOffset.UTC))
                        .verify(Map.of(), drip)
                        .status())
                .isEqualTo(408);
        assertThat(seconds).hasValue(21);
    }
}
