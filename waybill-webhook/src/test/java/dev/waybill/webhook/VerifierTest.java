package dev.waybill.webhook;

import static dev.waybill.webhook.Sample.OTHER_SECRET;
import static dev.waybill.webhook.Sample.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.IncomingMessage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {

    private static final String ID = "msg_p5jXN8AQM9LWM0D4loKWxJek";
    private static final long TIME = 1614265330;
    private static final String SIGNATURE = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
    private static final byte[] BODY = Sample.BODY.getBytes(UTF_8);

    private final Map<String, Object> vector =
            new HashMap<>(Map.of("webhook-id", ID, "webhook-timestamp", "" + TIME, "webhook-signature", SIGNATURE));
    private final WebhookVerifier standard = WebhookVerifier.standard(SECRET).withClock(at(TIME));
    private final WebhookVerifier waybill = WebhookVerifier.waybill(SECRET).withClock(at(TIME));

    @Test
    void thePublishedVectorIsGenuineWithHeadersInAnyCaseAndShape() {
        Map<String, Object> headers = Map.of(
                "Webhook-Id", List.of(ID),
                "WEBHOOK-TIMESTAMP", new String[] {" " + TIME},
                "webhook-Signature", List.of("v1,b2xk", "v1a,b3RoZXI= " + SIGNATURE));

        Verdict verdict = standard.verify(headers, BODY);

        assertThat(verdict.status()).isEqualTo(200);
        assertThat(verdict.message().attributes()).isEqualTo(Map.of("id", ID));
        assertThat(verdict.message().body()).isEqualTo(BODY);
    }

    @ParameterizedTest
    @CsvSource({
        "webhook-id, , 400",
        "webhook-timestamp, , 400",
        "webhook-signature, '', 400",
        "webhook-timestamp, 1.6e9, 400",
        "webhook-timestamp, 99999999999999999999, 400",
        "Webhook-Id, a-second-one, 400",
        "webhook-id, another, 401",
        "webhook-timestamp, 1614265331, 401",
        "webhook-signature, 'v2,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=', 401",
        "webhook-signature, 'v1,', 401"
    })
    void aChangedHeaderIsRefused(String name, String value, int status) {
        vector.put(name, value);

        assertThat(standard.verify(vector, BODY))
                .extracting(Verdict::status, Verdict::message)
                .containsExactly(status, null);
    }

    @Test
    void aChangedBodyIsRefused() {
        assertThat(standard.verify(vector, "{\"test\":2432232314}".getBytes(UTF_8))
                        .status())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({"-301, 401", "-300, 200", "300, 200", "301, 401"})
    void theToleranceHoldsBothWays(int seconds, int status) {
        WebhookVerifier later = standard.withClock(at(TIME + seconds));

        assertThat(later.verify(vector, BODY).status()).isEqualTo(status);
        assertThat(later.withTolerance(Duration.ofMinutes(6))
                        .verify(vector, BODY)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void anyOfItsSecretsWillDo() {
        WebhookVerifier other = WebhookVerifier.waybill(OTHER_SECRET).withClock(at(TIME));

        assertThat(other.verify(sent(Sample.PLAIN), BODY).status()).isEqualTo(401);
        assertThat(other.withSecret(SECRET).verify(sent(Sample.PLAIN), BODY).status())
                .isEqualTo(200);
    }

    @Test
    void anIdMayHaveDotsButCannotTakeInTheTimestamp() throws Exception {
        com.standardwebhooks.Webhook official = new com.standardwebhooks.Webhook(SECRET);
        vector.put("webhook-id", "order.17");
        vector.put("webhook-signature", official.sign("order.17", TIME, TIME + ".5"));
        assertThat(standard.verify(vector, (TIME + ".5").getBytes(UTF_8)).status())
                .isEqualTo(200);

        // The same signed text, cut at other dots.
        vector.put("webhook-id", "order.17." + TIME);
        assertThat(standard.verify(vector, "5".getBytes(UTF_8)).status()).isEqualTo(400);
    }

    @Test
    void unsignedHeadersChangeNothingAboutAReplay() {
        Map<String, String> replay = sent(new Sample("a.b", "k", Map.of("tenant", "ours")));
        List<WebhookVerifier> verifiers = List.of(standard, waybill);
        List<IncomingMessage> originals = verifiers.stream()
                .map(verifier -> verifier.verify(replay, BODY).message())
                .toList();

        for (String name :
                List.of("ce-id", "ce-source", "ce-type", "ce-keyversion", "ce-new", "tenant", "content-type")) {
            replay.put(name, "forged");
        }

        assertThat(verifiers.stream()
                        .map(verifier -> verifier.verify(replay, BODY).message()))
                .usingRecursiveFieldByFieldElementComparator()
                .isEqualTo(originals);
        assertThat(originals.get(1).attributes()).containsEntry("id", "a.b").containsEntry("type", "invoice.paid");
    }

    @Test
    void theEnvelopeCannotBeChangedSwappedOrLeftOut() {
        Map<String, String> request = sent(Sample.PLAIN);
        Map<String, String> another = sent(new Sample("2", "k", Map.of()));

        request.put("waybill-envelope", request.get("waybill-envelope").replace("paid", "void"));
        assertThat(waybill.verify(request, BODY).status()).isEqualTo(401);

        request.put("waybill-envelope", another.get("waybill-envelope"));
        request.put("waybill-signature", another.get("waybill-signature"));
        assertThat(waybill.verify(request, BODY).status()).isEqualTo(401);

        request.remove("waybill-envelope");
        assertThat(waybill.verify(request, BODY).status()).isEqualTo(400);
    }

    private static Map<String, String> sent(Sample event) {
        return new RequestHeaders(List.of(Secret.parse(SECRET)), Map.of(), false)
                .of(event, Instant.ofEpochSecond(TIME));
    }

    private static Clock at(long seconds) {
        return Clock.fixed(Instant.ofEpochSecond(seconds), ZoneOffset.UTC);
    }
}
