package dev.waybill.webhook;

import static dev.waybill.webhook.Endpoint.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.EndpointSettings;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.EndpointTransport.Answer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every name leads, by a stub, to a server of the test's own on loopback. */
class EndpointClientTest {

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Lookups.Resolver TO_LOOPBACK = host -> new InetAddress[] {LOOPBACK};

    private final List<EndpointClient> clients = new ArrayList<>();
    private Endpoint endpoint;

    @BeforeEach
    void listen() throws IOException {
        endpoint = Endpoint.plain();
    }

    @AfterEach
    void close() throws IOException {
        clients.forEach(EndpointClient::close);
        endpoint.close();
    }

    @Test
    void aCustomerGetsASignedEventWithNoneOfItsOwnHeaders() throws Exception {
        Sample event = new Sample(
                "1",
                "k",
                Map.of("traceparent", "inner", "ce-subject", "inner", "X-User", "inner", "X-Chosen", "shown"));
        URI url = URI.create(endpoint.origin().replace("127.0.0.1", "ada:p%40ss@hooks.example") + "/in?x=%20");

        Answer answer = client(Wait.DEADLINE, TO_LOOPBACK, address -> true)
                .post(new EndpointTransport.Request(
                        url, Map.of("X-Token", "t"), List.of(Sample.SECRET, Sample.OTHER_SECRET), event))
                .get();

        assertThat(answer).isEqualTo(new Answer(204, "", Duration.ZERO));
        Endpoint.Request got = endpoint.last();
        assertThat(got.line()).isEqualTo("POST /in?x=%20 HTTP/1.1");
        assertThat(got.headers())
                .containsEntry("Host", List.of("hooks.example:" + url.getPort()))
                .containsEntry("Content-type", List.of("application/json"))
                .containsEntry("Authorization", List.of("Basic YWRhOnBAc3M="))
                .containsEntry("X-token", List.of("t"))
                .containsEntry("X-chosen", List.of("shown"));
        assertThat(got.headers().values().toString()).doesNotContain("inner");
        for (String secret : List.of(Sample.SECRET, Sample.OTHER_SECRET)) {
            new com.standardwebhooks.Webhook(secret)
                    .verify(got.body(), java.net.http.HttpHeaders.of(got.headers(), (name, value) -> true));
        }
    }

    @Test
    void byDefaultNeitherALiteralNorANameReachesLoopback() throws Exception {
        try (CustomerWebhooks webhooks = CustomerWebhooks.create()) {
            URI literal = URI.create(endpoint.origin());
            assertThatIllegalArgumentException().isThrownBy(() -> webhooks.check(literal));
            assertThat(webhooks.post(request(literal)).get()).isEqualTo(Answer.none(EndpointClient.NOT_PUBLIC));
            assertThat(post(client(Wait.DEADLINE, TO_LOOPBACK, AddressRule::isPublic)))
                    .isEqualTo(Answer.none(EndpointClient.NOT_PUBLIC));

            assertThat(webhooks.allowPrivateAddresses()
                            .post(request(literal))
                            .get()
                            .status())
                    .isEqualTo(204);
            Wait.until(() -> endpoint.hangUps.get() > 0);
            assertThat(endpoint.hangUps).hasValue(1);
        }
    }

    @Test
    void aNameIsJudgedAtEachCallAndOnlyItsAllowedAddressesAreTried() throws Exception {
        InetAddress other = InetAddress.getByName("127.0.0.2");
        Queue<InetAddress[]> answers = new ConcurrentLinkedQueue<>(
                List.of(new InetAddress[] {other, LOOPBACK}, new InetAddress[] {other}, new InetAddress[0]));
        EndpointClient client = client(Wait.DEADLINE, host -> answers.remove(), LOOPBACK::equals);
        endpoint.runs(out -> write(out, "HTTP/1.1 204 No Content\r\n\r\n"));

        assertThat(post(client).status()).isEqualTo(204);
        assertThat(post(client).text()).isEqualTo(EndpointClient.NOT_PUBLIC);
        assertThat(post(client).text()).isEqualTo("The host's name could not be looked up.");
        assertThat(endpoint.requests).hasSize(1);
    }

    @Test
    void aHostWithSeveralAddressesHasTheWholeTimeoutToAnswer() throws Exception {
        InetAddress[] addresses = {LOOPBACK, LOOPBACK};
        CountDownLatch late = new CountDownLatch(1);
        CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS).execute(late::countDown);
        endpoint.runs(out -> {
            Wait.until(() -> late.getCount() == 0);
            write(out, "HTTP/1.1 204 No Content\r\n\r\n");
        });

        assertThat(post(client(Duration.ofSeconds(10), host -> addresses, address -> true))
                        .status())
                .isEqualTo(204);
        assertThat(endpoint.requests).hasSize(1);
    }

    @Test
    void onlyTheStartOfALongHeaderIsKept() throws Exception {
        String policy = "Content-Security-Policy: " + "x".repeat(7000);
        endpoint.answers(503, (policy + "\r\n").repeat(50) + "Retry-After: 7", "later");

        assertThat(post(client(Wait.DEADLINE, TO_LOOPBACK, address -> true)))
                .isEqualTo(new Answer(503, "later", Duration.ofSeconds(7)));
        assertThat(new String((policy + "\nnext").getBytes(UTF_8), new ShortLines()))
                .isEqualTo(policy.substring(0, ShortLines.KEPT_CHARS) + "\nnext");
    }

    @Test
    void aConnectionIsReusedAndARedirectIsNotFollowed() throws Exception {
        EndpointClient client = client(Wait.DEADLINE, TO_LOOPBACK, address -> true);
        endpoint.runs(out -> write(out, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"));
        for (int i = 0; i < 3; i++) {
            assertThat(post(client).text()).isEqualTo("ok");
        }
        assertThat(endpoint.hangUps).hasValue(0);

        endpoint.answers(307, "Location: " + endpoint.origin() + "/inside", "");
        assertThat(post(client).status()).isEqualTo(307);
        assertThat(endpoint.requests).hasSize(4);
    }

    @Test
    void anAnswerGivesItsDelayAndNoSecretThatItEchoes() throws Exception {
        endpoint.answers(429, "Retry-After: 120", "Too many for header-secret and query-secret");

        assertThat(post(client(Wait.DEADLINE, TO_LOOPBACK, address -> true)))
                .isEqualTo(new Answer(429, "Too many for *** and ***", Duration.ofMinutes(2)));
    }

    @Test
    void aBodyThatStallsOrNeverEndsIsCutOffAndItsStatusCounts() throws Exception {
        EndpointClient client = client(Wait.DEADLINE, TO_LOOPBACK, address -> true);
        endpoint.runs(out -> write(out, "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nbegun"));
        assertThat(post(client).status()).isEqualTo(200);
        Wait.until(() -> endpoint.hangUps.get() == 1);

        endpoint.runs(out -> {
            write(out, "HTTP/1.1 500 X\r\n\r\n");
            while (true) {
                write(out, "x".repeat(1000));
            }
        });
        assertThat(post(client))
                .returns(500, Answer::status)
                .matches(it -> it.text().length() <= 4096);
        Wait.until(() -> endpoint.hangUps.get() == 2);
    }

    @Test
    void silenceEndsAtTheDeadlineWithItsConnectionAndEndlessHeadersEndAtOnce() throws Exception {
        EndpointClient client = client(Wait.DEADLINE, TO_LOOPBACK, address -> true);
        endpoint.runs(out -> {
            write(out, "HTTP/1.1 200 OK\r\n");
            while (true) {
                write(out, "X-More: yes\r\n");
            }
        });
        assertThat(post(client).text()).startsWith("The call broke off");
        Wait.until(() -> endpoint.hangUps.get() == 1);

        endpoint.runs(out -> {});
        EndpointClient hasty = client(Duration.ofMillis(300), TO_LOOPBACK, address -> true);
        // On a slow machine the deadline can come before the connection.
        Wait.until(() ->
                post(hasty).equals(Answer.none("There was no answer within 300 ms.")) && endpoint.requests.size() > 1);
        Wait.until(() -> endpoint.hangUps.get() >= endpoint.requests.size());
    }

    @Test
    void aCertificateMustBeForTheUrlsHostAndNotForItsAddress() throws Exception {
        endpoint.close();
        endpoint = Endpoint.secure(true);
        EndpointClient client = client(Wait.DEADLINE, TO_LOOPBACK, address -> true);

        assertThat(post(client).text()).contains("SSLHandshakeException");
        assertThat(endpoint.requests).isEmpty();
        assertThat(client.post(request(URI.create(endpoint.origin()))).get().status())
                .isEqualTo(204);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hooks.example",
                "ftp://a/secret",
                "file:///secret",
                "https://a/#secret",
                "https://a:0/secret",
                "https://a:70000/secret",
                "https://a b/secret",
                "https:///secret",
                "https://a\\@b/secret",
                "https://a/secret\r\nHost: b"
            })
    void aMalformedUrlIsRefusedUnquoted(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EndpointSettings.to(url))
                .withMessageStartingWith("The endpoint's URL")
                .withMessageNotContaining("secret");
    }

    private EndpointClient client(Duration timeout, Lookups.Resolver resolver, Predicate<InetAddress> allowed)
            throws Exception {
        EndpointClient client =
                new EndpointClient(SelfSigned.shared().context(), timeout, Set.of("x-chosen"), resolver, allowed);
        clients.add(client);
        return client;
    }

    private Answer post(EndpointClient client) throws Exception {
        return client.post(request(
                        URI.create(endpoint.origin().replace("127.0.0.1", "hooks.example") + "?key=query-secret")))
                .get();
    }

    private static EndpointTransport.Request request(URI url) {
        return new EndpointTransport.Request(
                url, Map.of("X-Token", "header-secret"), List.of(Sample.SECRET), Sample.PLAIN);
    }
}
