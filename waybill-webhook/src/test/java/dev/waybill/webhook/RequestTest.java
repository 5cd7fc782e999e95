package dev.waybill.webhook;

import static dev.waybill.webhook.Sample.BODY;
import static dev.waybill.webhook.Sample.OTHER_SECRET;
import static dev.waybill.webhook.Sample.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.waybill.PermanentFailure;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest {

    /** The version 3 UUID of the source, a zero byte and the id. */
    private static final String ID_OF_1 = "10309b85-2d8c-38ba-b5f5-16001d0d39f9";

    @AutoClose
    private final Endpoint endpoint = Endpoint.plain();

    RequestTest() throws IOException {}

    @Test
    void itSignsAsThePublishedVectorSays() {
        Map<String, String> headers = new RequestHeaders(List.of(Secret.parse(SECRET)), Map.of(), false)
                .of(
                        new Sample("msg_p5jXN8AQM9LWM0D4loKWxJek", null, Map.of(), true),
                        Instant.ofEpochSecond(1614265330));

        assertThat(headers)
                .containsEntry("webhook-timestamp", "1614265330")
                .containsEntry("webhook-signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    @ParameterizedTest
    @CsvSource({
        "plain-1, plain-1, plain-1",
        "a.b, a%2Eb, a.b",
        "a%2Eb, a%252Eb, a%252Eb",
        "\u00e9 \"1, %C3%A9%20%221, %C3%A9%20%221"
    })
    void theOfficialLibraryVerifiesAnyIdWithEitherSecret(String id, String signedId, String key) throws Exception {
        endpoint.webhook("/").secret(OTHER_SECRET).sender().handle(new Sample(id, null, Map.of(), true));

        Headers headers = endpoint.last().headers();
        assertThat(headers.getFirst("webhook-id")).isEqualTo(signedId);
        assertThat(headers.getFirst("Idempotency-Key")).isEqualTo(key);
        assertThat(headers.getFirst("ce-id")).isEqualTo(key);
        assertThat(endpoint.last().body()).isEqualTo(BODY);
        Map<String, List<String>> lowerCase = headers.entrySet().stream()
                .collect(Collectors.toMap(header -> header.getKey().toLowerCase(Locale.ROOT), Map.Entry::getValue));
        new com.standardwebhooks.Webhook(SECRET).verify(BODY, lowerCase);
        new com.standardwebhooks.Webhook(OTHER_SECRET).verify(BODY, lowerCase);
    }

    @Test
    void anEventsHeadersStayTextAndReplaceNothing() throws Exception {
        Map<String, String> given = Map.of(
                "note", "a\r\nX-Injected: \u00e9",
                "tracestate", "a=b%20c, d=e",
                "Host", "elsewhere",
                "Authorization", "Bearer the-events",
                "X_Forwarded_For", "elsewhere",
                "x-api-key", "the-events",
                "Webhook-Id", "forged",
                "Transfer-Encoding", "chunked");

        endpoint.webhook("/").header("X-Api-Key", "configured").sender().handle(new Sample("1", "k\n", given));

        Headers headers = endpoint.last().headers();
        assertThat(headers)
                .containsEntry("note", List.of("a%0D%0AX-Injected:%20%C3%A9"))
                .containsEntry("tracestate", List.of("a=b%20c, d=e"))
                .containsEntry("ce-partitionkey", List.of("k%0A"))
                .containsEntry("Host", List.of(endpoint.origin().substring("http://".length())))
                .containsEntry("X-Api-Key", List.of("configured"))
                .containsEntry("webhook-id", List.of(ID_OF_1))
                .doesNotContainKeys("X-Injected", "Authorization", "X_Forwarded_For", "Transfer-Encoding");
        assertThat(WebhookVerifier.waybill(SECRET)
                        .verify(headers, BODY.getBytes(UTF_8))
                        .message()
                        .headers())
                .isEqualTo(given);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"baggage", "Baggage", "Correlation-Context", "baggage-user", "uberctx-user", "ot-baggage-user"})
    void baggageIsSentOnlyIfAskedFor(String name) throws Exception {
        Sample event = new Sample("1", "k", Map.of(name, "ada-lovelace"));

        endpoint.webhook("/").sender().handle(event);
        assertThat(endpoint.last().headers().entrySet().toString()).doesNotContain("ada-lovelace");

        endpoint.webhook("/").includeBaggage().sender().handle(event);
        assertThat(endpoint.last().headers().getFirst(name)).isEqualTo("ada-lovelace");
        assertThat(endpoint.last().headers().getFirst("waybill-envelope")).contains("ada-lovelace");
    }

    @Test
    void valuesInTheUrlAreEncoded() throws Exception {
        endpoint.webhook("/{module}/{key}?id={id}&fixed=a%20b")
                .sender()
                .handle(new Sample("a&b=#", "/@x:1?\u00e9 ", Map.of()));

        assertThat(endpoint.last().line())
                .isEqualTo("POST /invoice/%2F%40x%3A1%3F%C3%A9%20?id=a%26b%3D%23&fixed=a%20b HTTP/1.1");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", ".", "..", "a/../../admin"})
    void anEventThatLacksAValueOrWouldLeaveThePathIsNotSent(String key) {
        Sender sender = endpoint.webhook("/hooks/{key}/new").sender();

        assertThatThrownBy(() -> sender.handle(Sample.withKey(key))).isInstanceOf(PermanentFailure.class);
        assertThat(endpoint.requests).isEmpty();
    }

    @Test
    void aUserInTheUrlBecomesBasicAuthentication() throws Exception {
        Webhook.to(endpoint.origin().replace("://", "://shop:p%40ss+word@"))
                .secret(SECRET)
                .sender()
                .handle(Sample.PLAIN);

        assertThat(endpoint.last().headers().getFirst("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("shop:p@ss+word".getBytes(UTF_8)));
    }
}
