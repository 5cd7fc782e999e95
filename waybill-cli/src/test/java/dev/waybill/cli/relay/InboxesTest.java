package dev.waybill.cli.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.cli.Cli;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.config.WrongFile;
import dev.waybill.cli.dashboard.Address;
import dev.waybill.cli.dashboard.WebServer;
import dev.waybill.testing.Hmac;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.SlowPost;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.webhook.WebhookVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InboxesTest {

    private static final String SECRET = "whsec_" + "c".repeat(44);
    private static final String PAID = "{\"id\": \"evt_1\", \"type\": \"invoice.paid\"}";
    private static final String PATH = "/hooks/stripe";
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private final List<SlowPost> senders = new ArrayList<>();

    @TempDir
    private Path folder;

    @AfterEach
    void hangUp() throws IOException {
        for (SlowPost sender : senders) {
            sender.close();
        }
    }

    @Test
    void theManualsFileStoresAnEventOnceAmongMoreSlowSendersThanThePortHasThreads() throws Exception {
        String example = Files.readString(Path.of("../docs/receiving-webhooks.md"))
                .split("```(yaml)?\n", -1)[3]
                .replace("8470", "0");
        try (TestDatabase database = PostgresServer.shared().newDatabase()) {
            RelayFile file = read(example, database.url());
            try (HikariDataSource pool = file.pool();
                    RelayPort port = new RelayPort(file, file.http().orElseThrow())) {
                URI url = URI.create(port.url());
                assertThat(post(url, PAID)).startsWith("503");
                Pools.aim(pool, file.database());
                try (Waybill node = file.builder().start()) {
                    port.watch(node);
                    for (int i = 0; i < 300; i++) {
                        senders.add(SlowPost.declaring(url.getPort(), PATH, 2).send("{"));
                    }

                    assertThat(senders.get(299).send("}").status()).isEqualTo(400);
                    assertThat(post(url, PAID)).isEqualTo("200 Stored.");
                    assertThat(post(url, PAID)).isEqualTo("200 It came before.");
                    Wait.untilAsserted(() -> assertThat(database.rows("SELECT type FROM waybill_log"))
                            .containsExactly("stripe.invoice.paid"));
                    port.letGo();
                }
            }
        }
    }

    @Test
    void aBodyPastTheLimitIsRefusedBeforeItHasEnded() throws Exception {
        try (WebServer server = serve(1000, Duration.ofMinutes(1))) {
            URI url = URI.create(server.url());
            senders.add(SlowPost.declaring(url.getPort(), PATH, 1001));
            senders.add(SlowPost.chunked(url.getPort(), PATH, 1001));

            assertThat(List.of(senders.get(0).status(), senders.get(1).status()))
                    .containsOnly(413);
            assertThat(SlowPost.answerTo(() -> post(url, " ".repeat(12 << 20))))
                    .isEqualTo("413 The body has more than 1000 bytes.");
            assertThat(post(url, " ".repeat(1000))).startsWith("503 The receiver is starting");
        }
    }

    @Test
    void aSilentSenderIsGivenUp() throws Exception {
        try (WebServer server = serve(1000, Duration.ofMillis(50));
                SlowPost silent = SlowPost.declaring(URI.create(server.url()).getPort(), PATH, 10)) {
            assertThat(silent.send("{").status()).isEqualTo(408);
        }
    }

    @Test
    void unfinishedBodiesShareAFixedMemoryAndGiveItBack() throws Exception {
        try (WebServer server = serve(12 << 20, Duration.ofMinutes(1))) {
            URI url = URI.create(server.url());
            for (int i = 0; i < 3; i++) {
                senders.add(SlowPost.chunked(url.getPort(), PATH, 11 << 20));
            }
            Wait.until(() -> answered() != null);
            assertThat(answered().status()).isEqualTo(503);

            hangUp();

            Wait.until(() -> SlowPost.answerTo(() -> post(url, " ".repeat(12 << 20)))
                    .startsWith("503 The receiver is starting"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a: {webhook: {HOOK, sender: stripe}}, b: {webhook: {HOOK, sender: github}} | b.webhook.path: Another inbox
            a: {webhook: {path: /metrics, secret: SECRET, sender: stripe}}             | path: The probes
            a: {kafka: {servers: '127.0.0.1:1', group: g, topics: t}}                  | a: Give it a webhook section
            a: {webhook: {HOOK, sender: github, tolerance: 1m}}                        | tolerance: This sender signs no
            a: {webhook: {HOOK, sender: github}, type: {header: X-GitHub-Event}}       | type.header: This sender does not
            a: {webhook: {HOOK, sender: stripe, hash: sha1}}                           | hash: It is only for
            a: {webhook: {HOOK, sender: stripe, max-body-bytes: 0}}                    | max-body-bytes is 0
            a: {webhook: {HOOK, sender: stripe, max-body-bytes: 8000000}}              | Raise max-payload-bytes
            a: {webhook: {HOOK, sender: svix}}                                         | type: This sender signs no event type
            a: {webhook: {HOOK, sender: hmac}, type: {constant: t}}                    | header: It is missing
            a: {webhook: {HOOK, sender: hmac, header: 'a b'}, type: {constant: t}}     | header: Give the name
            """)
    void aWrongInboxGetsOneLine(String inboxes, String explanation) {
        String yaml = "http: {port: 0}\ninboxes: {%s}"
                .formatted(inboxes.replace("HOOK", "path: /a, secret: SECRET").replace("SECRET", SECRET));

        assertThatThrownBy(() -> read(yaml, "jdbc:postgresql://127.0.0.1:1/shop"))
                .isInstanceOf(WrongFile.class)
                .hasMessageContaining(explanation)
                .message()
                .hasLineCount(1)
                .doesNotContain(SECRET);
    }

    @Test
    void inboxesNeedAPort() {
        String yaml = "inboxes: {a: {webhook: {path: /a, sender: stripe, secret: %s}}}".formatted(SECRET);

        assertThatThrownBy(() -> read(yaml, "jdbc:postgresql://127.0.0.1:1/shop"))
                .hasMessageContaining("inboxes: They need a port.");
    }

    private SlowPost answered() throws IOException {
        for (SlowPost sender : senders) {
            if (sender.isAnswered()) {
                return sender;
            }
        }
        return null;
    }

    /** Without a node, so a request that gets through is answered with 503, and no thread is started to store it. */
    private static WebServer serve(int maxBodyBytes, Duration bodyTimeout) {
        InboxRoute route =
                new InboxRoute("stripe", PATH, WebhookVerifier.stripe(SECRET).withMaxBodyBytes(maxBodyBytes));
        InboxServer inboxes = new InboxServer(List.of(route), () -> null, bodyTimeout);
        return WebServer.start(new Address(InetAddress.getLoopbackAddress(), 0), inboxes::addTo);
    }

    private RelayFile read(String yaml, String url) throws IOException {
        Map<String, String> environment = Map.of("WAYBILL_URL", url, "STRIPE_SECRET", SECRET);
        DatabaseOptions options = (DatabaseOptions)
                Cli.commandLine(new RelayCommand(), environment).getMixins().get("database");
        return RelayFile.read(Files.writeString(folder.resolve("relay.yaml"), yaml), options);
    }

    private static String post(URI url, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(url.resolve(PATH))
                .timeout(Duration.ofSeconds(15))
                .header("Stripe-Signature", Hmac.stripe(SECRET, body))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
