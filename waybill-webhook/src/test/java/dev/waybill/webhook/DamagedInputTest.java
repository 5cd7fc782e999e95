package dev.waybill.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DamagedInputTest {

    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

    @Test
    void urls() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, text -> {
                    UrlTemplate url = new UrlTemplate(text);
                    url.credentials();
                    assertThat(url.origin().getHost()).isNotEmpty();
                })
                .hiding("hunter2hunter2hunter2")
                .survivesDamageTo(
                        "https://me:hunter2hunter2hunter2%40@example.com:8443/a/{type}/b?k={key}&x=1",
                        "http://[::1]/{id}");
    }

    @Test
    void secrets() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, Secret::parse)
                .hiding("KQ9r8G")
                .survivesDamageTo(SECRET);
    }

    @Test
    void retryAfter() throws Exception {
        ParserCheck.answering(text -> RetryAfterHeader.delay(
                                HttpHeaders.of(Map.of("Retry-After", List.of(text)), (name, value) -> true),
                                Instant.EPOCH)
                        .ifPresent(delay ->
                                assertThat(delay).isBetween(Duration.ZERO, Duration.ofSeconds(Integer.MAX_VALUE))))
                .survivesDamageTo(
                        "120",
                        "Sun, 06 Nov 1994 08:49:37 GMT",
                        "Sunday, 06-Nov-94 08:49:37 GMT",
                        "Sun Nov  6 08:49:37 1994");
    }

    @Test
    void anEnvelopeThatIsSignedIsOpenedOrAnsweredWith400() throws Exception {
        WebhookVerifier verifier = WebhookVerifier.waybill(SECRET).withTolerance(Duration.ofDays(1));
        List<Secret> secrets = List.of(Secret.parse(SECRET));
        String now = Long.toString(Instant.now().getEpochSecond());
        byte[] body = {'1'};
        ParserCheck.answering(text -> {
                    String envelope = text.strip();
                    Map<String, String> headers = Map.of(
                            "webhook-id",
                            "e",
                            "webhook-timestamp",
                            now,
                            "webhook-signature",
                            Secret.sign(secrets, "e." + now, body),
                            Envelope.HEADER,
                            envelope,
                            Envelope.SIGNATURE,
                            Secret.sign(Envelope.keys(secrets), Envelope.head("e", now, envelope), body));
                    assertThat(verifier.verify(headers, body).status()).isIn(200, 400);
                })
                .survivesDamageTo("specversion=1.0&id=e&source=%2Fs&type=t&datacontenttype=text%2Fplain&h.a=%C3%A9");
    }

    @Test
    void headersThatAreNotSignedNeverPass() throws Exception {
        WebhookVerifier verifier = WebhookVerifier.standard(SECRET);
        ParserCheck.answering(text -> {
                    List<String> parts = List.of((text + "||").split("\\|", 4));
                    Map<String, String> headers = Map.of(
                            "webhook-id",
                            parts.get(0),
                            "webhook-timestamp",
                            parts.get(1),
                            "webhook-signature",
                            parts.get(2));
                    assertThat(verifier.verify(headers, new byte[0]).status()).isIn(400, 401);
                })
                .survivesDamageTo("msg.1|1614265330|v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE= v2,x");
    }
}
