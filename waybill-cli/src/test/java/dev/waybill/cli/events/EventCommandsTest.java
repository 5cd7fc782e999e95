package dev.waybill.cli.events;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.cli.Invocation;
import dev.waybill.cli.Shop;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventCommandsTest {

    private static final String EXACT =
            "{\"amount\": 10.50, \"n\": 9223372036854775807, \"s\": \"\\u0000😀\",\r\n\"d\": 0.123456789012345678901234567890}";
    private static final String STEERING = "\033]0;title\007\033[2J\u009b1m\u202e\r";

    private static final String SCHEMA = """
            {"properties": {"taxId": {"type": "string", "x-gdpr-sensitive": true, "x-blind-index": true}}}""";

    @AutoClose
    private static final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void aPayloadComesBackByteForByte(@TempDir Path folder) throws IOException {
        byte[] binary = {0, -1, -2, 27, 10};
        String file = Files.write(folder.resolve("binary"), binary).toString();
        shop.run("publish note.binary --id binary --content-type application/octet-stream --file", file);
        shop.run("publish note.exact --id exact --header tenant=acme", EXACT);
        awaitLogged("exact");

        assertThat(payloadOf("binary")).isEqualTo(binary);
        assertThat(payloadOf("exact")).isEqualTo(EXACT.getBytes(UTF_8));
        assertThat(shop.json("events show exact").required("payload").asText()).isEqualTo(EXACT);
        assertThat(shop.json("events show binary").required("payloadBase64").binaryValue())
                .isEqualTo(binary);
        assertThat(shop.run("events show exact").out()).contains("10.50", "tenant: acme", "No subscription wants it");
        assertThat(shop.run("events show binary").out()).contains("00 ff fe 1b 0a");
    }

    @Test
    void publishingTakesAFileHoweverItWasSavedAndAnIdOnlyOnce(@TempDir Path folder) throws IOException {
        for (Charset saved : List.of(UTF_8, UTF_16LE)) {
            Path file = Files.writeString(folder.resolve("event.json"), "\uFEFF{\"é\": 1}\r\n", saved);
            assertThat(shop.json("publish note.saved --id " + saved + " --file", file.toString())
                            .required("repeat")
                            .asBoolean())
                    .isFalse();
            awaitLogged(saved.name());
            assertThat(payloadOf(saved.name())).asString(UTF_8).isEqualTo("{\"é\": 1}\r\n");
        }
        assertThat(shop.run("publish note.saved {} --id UTF-8").out()).contains("nothing was added");
        shop.run("publish note.broken {").assertRefused(2, "JSON");
        shop.run("publish note.missing --file", folder.resolve("none").toString())
                .assertRefused(2, "There is no file");
    }

    @Test
    void storedTextCannotSteerATerminal() throws IOException {
        String id = "bad" + STEERING;
        shop.publish(NewEvent.bytes("invoice.paid", "text/plain", STEERING.getBytes(UTF_8))
                .withId(id)
                .withKey(STEERING)
                .withHeader("h", STEERING));
        shop.node
                .intake("orders")
                .accept(IncomingMessage.unreadable(STEERING, Map.of(STEERING, STEERING), STEERING.getBytes(UTF_8)));

        for (String line : List.of(
                "events list",
                "events tail --payload --limit 1 --type invoice.paid --key " + STEERING,
                "events show " + id,
                "trace " + STEERING,
                "failed list",
                "failed list --events",
                "failed show",
                "set-aside list",
                "set-aside show 1")) {
            for (String form : List.of("", " --json")) {
                Invocation run = shop.answering("", line + form);
                assertThat(run.out())
                        .as(line + form)
                        .contains(";title")
                        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
            }
        }
        assertThat(shop.answering("", "events show " + id + " --payload").out())
                .contains("\\u001b")
                .doesNotContain("\033");
        assertThat(shop.json("trace", id).at("/events/0/key").asText()).isEqualTo(STEERING);
    }

    @Test
    void whatIsPublishedSealedIsShownAsSealedAndFoundByItsField(@TempDir Path folder) throws IOException {
        String keyring = folder.resolve("keyring").toString();
        Path schemas = Files.createDirectory(folder.resolve("schemas"));
        Files.writeString(schemas.resolve("note.sealed.json"), SCHEMA);
        Invocation.of("keys", "create", "--keyring", keyring);
        String payload = "{\"taxId\":\"DE123\"}";

        shop.run("publish note.sealed --id sealed", payload, "--schemas", schemas.toString(), "--keyring", keyring);
        awaitLogged("sealed");

        assertThat(shop.run("events show sealed").out())
                .contains("<sealed with key ")
                .doesNotContain("DE123", "$sealed");
        assertThat(shop.json("events show sealed").at("/sealed/0").asText()).isEqualTo("/taxId");
        assertThat(payloadOf("sealed")).asString(UTF_8).startsWith("{\"taxId\":\"$sealed:");
        assertThat(shop.json("events find --field taxId=DE123 --keyring", keyring)
                        .findValuesAsText("id"))
                .containsExactly("sealed");
        assertThat(shop.run("events find --field taxId=DE124 --keyring", keyring)
                        .status())
                .isEqualTo(1);
        Invocation inTheClear = shop.run("publish note.sealed", payload);
        assertThat(inTheClear.status()).isNotZero();
        assertThat(inTheClear.err()).hasLineCount(1).doesNotContain("DE123");
    }

    @Test
    void eventsAreListedInPagesAndFoundByWhatTheyAre() throws IOException {
        for (String id : List.of("p1", "p2", "p3")) {
            shop.publish(id, "paged", "{}");
        }
        JsonNode first = shop.json("events list --key paged --limit 2");
        JsonNode second = shop.json("events list --key paged --after " + first.required("next"));

        assertThat(first.findValuesAsText("id")).containsExactly("p3", "p2");
        assertThat(second.findValuesAsText("id")).containsExactly("p1");
        assertThat(second.required("next").isNull()).isTrue();
        assertThat(shop.json("events find --key paged --since 1h --oldest-first")
                        .findValuesAsText("id"))
                .containsExactly("p1", "p2", "p3");
        assertThat(shop.json("trace paged").findValuesAsText("id")).containsExactly("p1", "p2", "p3");
        assertThat(shop.json("events show --position " + first.required("next"))
                        .required("id")
                        .asText())
                .isEqualTo("p2");
        assertThat(shop.run("events find --id p1 --until 2001-01-01").status()).isEqualTo(1);
        shop.run("trace nothing").assertRefused(1, "No event has the id or key nothing");

        shop.publish(NewEvent.json("note.twin", "{}").withId("p1").withSource("/other"));
        shop.run("events show p1").assertRefused(2, "from /other");
    }

    @Test
    void aCancelledEventIsSaidToBeEvenWhereItsIdIsAnothersKey() throws IOException {
        shop.publish(NewEvent.json("note.due", "{}").withId("off").scheduledAfter(Duration.ofDays(1)));
        shop.node.inTransaction(tx -> tx.cancel("off"));

        shop.run("trace off").assertRefused(1, "was cancelled at");
        shop.run("events show off").assertRefused(1, "was cancelled at");

        shop.publish("on", "off", "{}");
        assertThat(shop.run("trace off").out()).contains("key off", "was cancelled at");
        assertThat(shop.json("trace off").required("cancelledAt").asText()).endsWith("Z");
    }

    @Test
    void aTailShowsEachEventOnceThoughItsConnectionIsCut() throws Exception {
        shop.publish("t1", "tailed", "{}");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CompletableFuture<Invocation> tail = CompletableFuture.supplyAsync(() -> Invocation.run(
                shop.environment(),
                InputStream.nullInputStream(),
                false,
                out,
                "events tail --key tailed --limit 3 --json".split(" ")));
        Wait.until(() -> out.size() > 0);

        shop.publish("t2", "tailed", "{}");
        shop.database.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'waybill command'");
        shop.publish("other", "not tailed", "{}");
        shop.publish("t3", "tailed", "{}");

        assertThat(tail.get(60, TimeUnit.SECONDS)
                        .out()
                        .lines()
                        .map(line -> line.replaceFirst(".*\"id\":\"(\\w+)\".*", "$1")))
                .containsExactly("t1", "t2", "t3");
    }

    private static void awaitLogged(String id) {
        Wait.until(() -> shop.database.number("SELECT count(*) FROM waybill_log WHERE event_id = ?", id) == 1);
    }

    private static byte[] payloadOf(String id) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Invocation.run(
                shop.environment(), InputStream.nullInputStream(), false, out, "events", "show", id, "--payload");
        return out.toByteArray();
    }
}
