package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PersonalData;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * No batch is stuck at a size that a limit on time does not let finish. A trigger makes each row slow, so that all of
 * them together exceed the limit on any machine.
 */
@Tag("slow")
class TimeLimitTest extends Contract {

    private static final int LIMIT_MILLIS = 200;
    private static final int ROWS = 130;
    private static final String SECONDS_PER_ROW = "0.002";

    /** A node without listeners hears no other, and finds their events only by polling. */
    private static final Duration POLL = Duration.ofMillis(100);

    private volatile boolean limited;

    @Test
    void aBurstIsSequenced() {
        start(node(limitedPool()).pollInterval(POLL));
        slow("INSERT", "waybill_log");
        limited = true;

        start(node().publishOnly()).inTransaction(tx -> tx.publishAll(events(ROWS, 5)));

        awaitRest();
        assertLogHolds(IntStream.range(0, ROWS).mapToObj(i -> "e" + i).toList());
    }

    @Test
    void aNewListenerRegistersBehindABurst() {
        start(node().publishOnly()).inTransaction(tx -> tx.publishAll(events(ROWS, 5)));
        slow("INSERT", "waybill_log");
        // Elsewhere a start reads the server's catalogue, which can take longer than the limit on a busy machine.
        limited = engine == Engine.POSTGRESQL;

        start(node(limitedPool())
                .listener(applying("l").startFrom(StartFrom.now()))
                .publishOnly());

        assertThat(db.number("SELECT min(position) FROM waybill_cursor")).isEqualTo(ROWS);
    }

    @Test
    void aLaneParksALongQueueAndGoesOn() {
        Waybill waybill = start(node(limitedPool())
                .listener(failingWhile(new AtomicBoolean(true), "l").lanes(1)));
        publish(waybill, event("bad", "k0"));
        awaitFailed(waybill, "l");
        slow("INSERT", "waybill_pending");
        limited = true;

        Waybill publisher = start(node().publishOnly());
        publisher.inTransaction(tx -> tx.publishAll(events(3 * ROWS, 1)));
        publish(publisher, event("other", "k1"));

        awaitApplied("l", "other");
        assertThat(pending()).hasSize(1 + 3 * ROWS);
    }

    @Test
    void scheduledEventsFallDue() {
        Waybill publisher = start(node().publishOnly());
        List<NewEvent> later = events(ROWS, 1).stream()
                .map(event -> event.scheduledAfter(Duration.ofHours(1)))
                .toList();
        publisher.inTransaction(tx -> tx.publishAll(later));
        start(node(limitedPool()).pollInterval(POLL));
        slow("DELETE", "waybill_scheduled");
        limited = true;

        db.execute("UPDATE waybill_scheduled SET due_at = due_at - INTERVAL '2' HOUR");

        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == ROWS);
        assertLogHolds(later.stream().map(NewEvent::id).toList());
    }

    @Test
    void theLogAndTheClaimsArePruned() {
        try (Waybill waybill = node().start()) {
            waybill.inTransaction(tx -> tx.publishAll(events(ROWS, 5)));
            awaitRest();
        }
        db.execute("UPDATE waybill_log SET sequenced_at = sequenced_at - INTERVAL '30' DAY");
        db.execute("UPDATE waybill_claim SET claimed_at = claimed_at - INTERVAL '30' DAY");
        Operations operations = Operations.open(limitedPool());
        slow("DELETE", "waybill_log");
        slow("DELETE", "waybill_claim");
        limited = true;

        assertThat(operations.prune()).isEqualTo(2 * ROWS);

        assertThat(db.number("SELECT (SELECT count(*) FROM waybill_log) + (SELECT count(*) FROM waybill_claim)"))
                .isZero();
    }

    @Test
    void anInboxTakesABatchWhoseKeyIsHeldHalfway() {
        Intake intake = start(node(limitedPool()).inbox(Inbox.named("in"))).intake("in");
        List<IncomingMessage> messages = new ArrayList<>(messages("k"));
        messages.add(0, broken("first", "held"));
        messages.add(Messages.of("behind", "partitionkey", "held"));
        messages.add(messages.get(1));
        slow("INSERT", "waybill_outbox");
        limited = true;

        List<Intake.Outcome> outcomes = intake.accept(messages);

        assertThat(outcomes.subList(1, ROWS + 1)).containsOnly(Intake.Outcome.STORED);
        assertThat(List.of(outcomes.get(0), outcomes.get(ROWS + 1), outcomes.get(ROWS + 2)))
                .containsExactly(Intake.Outcome.SET_ASIDE, Intake.Outcome.SET_ASIDE, Intake.Outcome.DUPLICATE);
        awaitRest();
        assertLogHolds(IntStream.range(0, ROWS).mapToObj(i -> "m" + i).toList());
    }

    @Test
    void messagesThatWaitedAreReleased() {
        Waybill waybill = start(node().pollInterval(POLL).inbox(Inbox.named("in")));
        waybill.intake("in").accept(broken("first", "k"));
        waybill.intake("in").accept(messages("k"));
        Operations operations = Operations.open(limitedPool());
        long first = operations.setAside(0, 1).get(0).id();
        slow("INSERT", "waybill_outbox");
        limited = true;

        assertThat(operations.discard(first, "junk")).isTrue();

        awaitRest();
        assertLogHolds(IntStream.range(0, ROWS).mapToObj(i -> "m" + i).toList());
    }

    @Test
    void aSearchOfEveryPayloadFinishes() {
        String sealed = "{\"a\":\"" + SealedValues.PREFIX + "7:\"}";
        try (Waybill waybill = node().start()) {
            waybill.inTransaction(tx -> tx.publishAll(events(ROWS, 5)));
            awaitRest();
        }
        db.execute("UPDATE waybill_log SET payload = ? WHERE position % 10 = 0", (Object) sealed.getBytes(UTF_8));
        PersonalData data = PersonalData.open(limitedPool());
        db.execute(
                engine == Engine.POSTGRESQL
                        ? "CREATE FUNCTION slowly(p bytea) RETURNS bytea LANGUAGE plpgsql STABLE AS"
                                + " 'BEGIN PERFORM pg_sleep(" + SECONDS_PER_ROW + "); RETURN p; END'"
                        : "CREATE FUNCTION slowly(p BLOB) RETURNS BLOB NO SQL RETURN IF(SLEEP(" + SECONDS_PER_ROW
                                + "), p, p)");
        db.execute("ALTER TABLE waybill_log RENAME TO stored_log");
        db.execute("CREATE VIEW waybill_log AS"
                + " SELECT position, event_id, source, type, slowly(payload) AS payload FROM stored_log");
        limited = true;

        assertThat(data.usesOfKey(7)).isEqualTo(ROWS / 10);
    }

    private void assertLogHolds(List<String> ids) {
        assertThat(db.rows("SELECT event_id FROM waybill_log ORDER BY position"))
                .isEqualTo(ids);
    }

    private static List<IncomingMessage> messages(String key) {
        return IntStream.range(0, ROWS)
                .mapToObj(i -> Messages.of("m" + i, "partitionkey", key))
                .toList();
    }

    private static IncomingMessage broken(String id, String key) {
        return Messages.of(id, "partitionkey", key, "time", "yesterday");
    }

    private void slow(String change, String table) {
        String trigger = "CREATE TRIGGER slow_" + table + " AFTER " + change + " ON " + table + " FOR EACH ROW ";
        if (engine == Engine.POSTGRESQL) {
            db.execute("CREATE OR REPLACE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS"
                    + " 'BEGIN PERFORM pg_sleep(" + SECONDS_PER_ROW + "); RETURN NULL; END'");
            db.execute(trigger + "EXECUTE FUNCTION slow()");
        } else {
            db.execute(trigger + "SET @slept = SLEEP(" + SECONDS_PER_ROW + ")");
        }
    }

    /** Its connections have the limit once {@link #limited} is set, so that it spares the test's set-up. */
    private DataSource limitedPool() {
        DataSource pool = db.pool(10);
        return (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(pool, arguments);
                    if (limited && result instanceof Connection connection) {
                        limit(connection);
                    }
                    return result;
                });
    }

    /** MySQL's own limit applies only to reads, so there the client has one too. */
    private void limit(Connection connection) throws SQLException {
        Jdbc.execute(
                connection,
                switch (engine) {
                    case POSTGRESQL -> "SET statement_timeout = " + LIMIT_MILLIS;
                    case MARIADB -> "SET max_statement_time = " + LIMIT_MILLIS / 1000.0;
                    case MYSQL -> "SET max_execution_time = " + LIMIT_MILLIS;
                });
        if (engine == Engine.MYSQL) {
            connection.setNetworkTimeout(Runnable::run, LIMIT_MILLIS);
        }
    }
}
