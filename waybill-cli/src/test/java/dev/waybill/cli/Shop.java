package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * An installation with a running node. Its listener {@code ledger} wants {@code invoice.*}, and while it is broken fails
 * each event whose id begins with "bad", with the payload as the error.
 */
public final class Shop implements AutoCloseable {

    public final TestDatabase database;
    public final AtomicBoolean broken = new AtomicBoolean(true);
    public final Waybill node;

    public Shop(DatabaseServer server) {
        database = server.newDatabase();
        database.execute("CREATE TABLE posted (id varchar(99))");
        node = Waybill.builder(database.pool(10))
                .pollInterval(Duration.ofMillis(50))
                .inbox(Inbox.named("orders"))
                .listener("ledger", "invoice.*", (event, tx) -> {
                    if (broken.get() && event.id().startsWith("bad")) {
                        throw new PermanentFailure(new String(event.payload(), UTF_8));
                    }
                    Jdbc.execute(tx.connection(), "INSERT INTO posted VALUES (?)", event.id());
                })
                .start();
    }

    public Map<String, String> environment() {
        return Map.of("WAYBILL_URL", database.url());
    }

    /** The words of the line are its arguments, and so is each of the others. */
    public Invocation run(String line, String... more) {
        return Invocation.in(
                environment(),
                Stream.concat(Stream.of(line.split(" ")), Stream.of(more)).toArray(String[]::new));
    }

    /** In a terminal without colour. */
    public Invocation answering(String typed, String line) {
        return Invocation.typing(typed, Map.of("WAYBILL_URL", database.url(), "NO_COLOR", "1"), line.split(" "));
    }

    public JsonNode json(String line, String... more) throws IOException {
        return run(line, Stream.concat(Stream.of(more), Stream.of("--json")).toArray(String[]::new))
                .json();
    }

    /** Returns once the ledger has applied it, failed it or put it behind its key. */
    public void publish(String id, String key, String payload) {
        publish(NewEvent.bytes("invoice.paid", "text/plain", payload.getBytes(UTF_8))
                .withId(id)
                .withKey(key));
    }

    public void publish(NewEvent event) {
        node.inTransaction(tx -> tx.publish(event));
        Wait.until(() -> database.number("""
                SELECT (SELECT count(*) FROM waybill_outbox)
                     + (SELECT count(*) FROM waybill_pending WHERE state IN ('due', 'running'))
                     + (SELECT count(*) FROM waybill_cursor WHERE subscription_id = 1 AND position < (SELECT max(position) FROM waybill_log))""") == 0);
    }

    public void awaitPosted(String... ids) {
        Wait.untilAsserted(
                () -> assertThat(database.rows("SELECT id FROM posted")).containsExactlyInAnyOrder(ids));
    }

    @Override
    public void close() {
        node.close();
        database.close();
    }
}
