package dev.waybill.transport.webhook;

import static dev.waybill.transport.webhook.Partner.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Subscriber;
import dev.waybill.spi.Source;
import dev.waybill.transport.FarSide;
import dev.waybill.transport.TransportContract;
import dev.waybill.webhook.Webhook;
import dev.waybill.webhook.WebhookVerifier;
import io.cloudevents.http.HttpMessageFactory;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

class WebhookContractTest extends TransportContract {

    @Override
    protected FarSide newFarSide() throws IOException {
        return new Endpoint();
    }

    /** It keeps what arrives, until a source is asked for. From then on it feeds that source's inbox. */
    private static final class Endpoint implements FarSide {

        private static final String UNACCEPTABLE = "unacceptable";

        private final WebhookVerifier verifier = WebhookVerifier.waybill(SECRET);
        private final List<Arrival> arrivals = new CopyOnWriteArrayList<>();
        private final Partner partner = new Partner(this::answer);
        private volatile boolean hasInbox;
        private volatile Intake intake;

        Endpoint() throws IOException {}

        @Override
        public Subscriber<?> sender(String name, String types) {
            return Webhook.to(partner.url()).secret(SECRET).listener(name, types);
        }

        @Override
        public Source source() {
            hasInbox = true;
            return new Source() {
                @Override
                public void start(Intake started) {
                    intake = started;
                }

                @Override
                public void check() {}

                @Override
                public List<String> problems() {
                    return List.of();
                }

                @Override
                public void close() {
                    intake = null;
                }
            };
        }

        @Override
        public List<Arrival> arrivals() {
            return List.copyOf(arrivals);
        }

        /** Signed as the manual describes, since an unsigned header never reaches the inbox. */
        @Override
        public void sendPlain(Map<String, String> headers, byte[] body) throws Exception {
            String id = UUID.randomUUID().toString();
            String timestamp = Long.toString(Instant.now().getEpochSecond());
            String envelope = headers.entrySet().stream()
                    .map(header -> "h." + header.getKey() + "=" + header.getValue())
                    .collect(joining("&"));
            byte[] key = Base64.getDecoder().decode(SECRET.substring("whsec_".length()));
            String head = id + "." + timestamp + ".";
            byte[] signature = hmac(key, head, body);
            byte[] envelopeSignature = hmac(
                    hmac(key, "waybill-envelope", new byte[0]), head + envelope.length() + "." + envelope + ".", body);
            HttpRequest request = HttpRequest.newBuilder(URI.create(partner.url()))
                    .version(HttpClient.Version.HTTP_1_1)
                    .headers("webhook-id", id, "webhook-timestamp", timestamp, "waybill-envelope", envelope)
                    .header("webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature))
                    .header("waybill-signature", "v1," + Base64.getEncoder().encodeToString(envelopeSignature))
                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(200);
        }

        @Override
        public NewEvent unacceptable(String type) {
            return NewEvent.json(type, "{}").withHeader(UNACCEPTABLE, "yes");
        }

        @Override
        public void goDown() {
            partner.close();
        }

        @Override
        public void comeBack() throws IOException {
            partner.reopen();
        }

        @Override
        public Stranger stranger(String name, String types) {
            String secret = "c3RyYW5nZXItc3RyYW5nZXItc3RyYW5n";
            Webhook webhook = Webhook.to(partner.url().replace("://", "://shop:" + secret + "@") + "/?token=" + secret)
                    .secret(secret)
                    .header("X-Token", secret);
            return new Stranger(
                    webhook.listener(name, types), secret, List.of(webhook, WebhookVerifier.waybill(secret)));
        }

        @Override
        public void close() {
            partner.close();
        }

        private void answer(HttpExchange exchange) throws IOException {
            int status = take(exchange, exchange.getRequestBody().readAllBytes());
            if (status == 401) {
                byte[] echo = (exchange.getRequestURI() + " "
                                + exchange.getRequestHeaders().get("X-Token"))
                        .getBytes(UTF_8);
                exchange.sendResponseHeaders(status, echo.length);
                exchange.getResponseBody().write(echo);
            } else {
                exchange.sendResponseHeaders(status, -1);
            }
        }

        private int take(HttpExchange exchange, byte[] body) {
            Intake current = intake;
            if (hasInbox) {
                return current == null
                        ? 503
                        : verifier.receive(exchange.getRequestHeaders(), body, current)
                                .status();
            }
            int status = exchange.getRequestHeaders().containsKey(UNACCEPTABLE)
                    ? 422
                    : verifier.verify(exchange.getRequestHeaders(), body).status();
            if (status == 200) {
                arrivals.add(read(exchange, body));
            }
            return status;
        }

        /** The SDK does not do the percent-decoding that the specification asks of a receiver. */
        private static Arrival read(HttpExchange exchange, byte[] body) {
            Map<String, String> headers = new HashMap<>();
            exchange.getRequestHeaders().forEach((given, values) -> {
                String name = given.toLowerCase(Locale.ROOT);
                String value = values.get(0);
                headers.put(name, name.startsWith("ce-") ? URLDecoder.decode(value.replace("+", "%2B"), UTF_8) : value);
            });
            return new Arrival(HttpMessageFactory.createReader(headers, body).toEvent(), headers);
        }

        private static byte[] hmac(byte[] key, String head, byte[] body) throws GeneralSecurityException {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            mac.update(head.getBytes(UTF_8));
            return mac.doFinal(body);
        }
    }
}
