package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An id that comes again with another type or key is no repeat. */
class ReusedIdTest extends Contract {
    private static final String USED = "another type or key";
    private static final Instant FAR = Instant.parse("2999-01-01T00:00:00Z");

    @Test
    void itIsRefusedHoweverEitherEventIsWrittenAndNothingIsLeft() throws SQLException {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("single", "é"), event("due", "é").scheduledAt(Instant.EPOCH));
        waybill.inTransaction(tx -> {
            tx.publishAll(List.of(event("batch", "é"), event("beside", "é")));
            Jdbc.execute(tx.connection(), engine.sql.longPublishCall(), TYPE, "é", "{}", "sql", null);
        });
        publish(waybill, event("waiting", "é").scheduledAt(FAR));
        awaitCount("l", 5);

        try (Connection connection = db.begin()) {
            for (String id : List.of("single", "due", "batch", "sql")) {
                NewEvent otherType =
                        NewEvent.json("test.other", "{}").withId(id).withKey("é");
                for (NewEvent other : List.of(otherType, event(id, "other"), event(id), otherType.scheduledAt(FAR))) {
                    assertRefused(waybill, connection, id, other);
                    assertRefused(waybill, connection, id, event("new", "é"), event("waiting", "other"), other);
                }
                waybill.publish(connection, event(id, "é"));
                waybill.publishAll(connection, List.of(event(id, "é").scheduledAt(FAR), event("beside", "é")));
            }
            assertRefused(waybill, connection, "twice", event("twice", "é"), event("twice", "other"));
            waybill.publishAll(connection, List.of(event("new", "é"), event("last", "other")));
            connection.commit();
        }

        awaitOnceInOrder("l", 7);
        assertThat(db.rows("SELECT event_id FROM waybill_scheduled")).containsExactly("waiting");
    }

    @Test
    void sqlIsRefusedToo() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("sent", "k"), event("waiting", "k").scheduledAt(FAR));

        for (String id : List.of("sent", "waiting")) {
            assertThatThrownBy(() -> db.execute(engine.sql.longPublishCall(), "test.other", "k", "{}", id, null))
                    .hasStackTraceContaining(USED);
            assertThatThrownBy(() -> db.execute(engine.sql.longPublishCall(), TYPE, null, "{}", id, null))
                    .hasStackTraceContaining(USED);
            db.execute(engine.sql.longPublishCall(), TYPE, "k", "{}", id, null);
        }

        publish(waybill, event("next", "k"));
        awaitOnceInOrder("l", 2);
    }

    @Test
    void aCallerLearnsWhetherItsEventWasARepeat() throws SQLException {
        Waybill waybill = start(applying("l", (event, tx) -> {
            if (event.id().equals("a")) {
                tx.publish(event("held", "k"));
                assertThat(tx.publishIfNew(event("held", "k"))).isFalse();
                assertThat(tx.publishIfNew(event("follow-up", "k"))).isTrue();
            }
        }));
        waybill.inTransaction(tx -> {
            assertThat(tx.publishIfNew(event("a", "k"))).isTrue();
            assertThat(tx.publishIfNew(event("a", "k"))).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> tx.publishIfNew(event("a", "other")));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> tx.publishIfNew(NewEvent.json(TYPE, "{}")))
                    .withMessageContaining("withId");
        });
        awaitApplied("l", "a", "held", "follow-up");

        try (Connection connection = db.begin()) {
            NewEvent later = event("b", "k").scheduledAt(FAR);
            assertThat(Stream.of(later, later, event("b", "k"), event("b", "k"), later)
                            .map(event -> waybill.publishIfNew(connection, event)))
                    .containsExactly(true, true, true, false, false);
            assertThat(wasRepeatInSql(connection, "b")).isTrue();
            assertThat(wasRepeatInSql(connection, "c")).isFalse();
            assertThat(wasRepeatInSql(connection, "c")).isTrue();
            assertThat(wasRepeatInSql(connection, null)).isFalse();
            waybill.publish(connection, event("last", "k"));
            connection.commit();
        }
        awaitOnceInOrder("l", 7);
    }

    @Test
    void aRefusalAtTheCommitUndoesTheWork() {
        db.execute("CREATE TABLE work (n int)");
        Waybill waybill = start(
                applying("l", (event, tx) -> tx.publish(event("a", "other"))).retry(Retry.attempts(1)));
        publish(waybill, event("a", "k"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.inTransaction(tx -> {
                    Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (1)");
                    tx.publish(event("a", "other"));
                }))
                .withMessageContaining(USED);

        assertThat(db.rows("SELECT n FROM work")).isEmpty();
        assertThat(awaitFailed(waybill, "l").error()).contains(USED);
        assertThat(applied("l")).isEmpty();
    }

    @Test
    void whoeverWaitedForTheFirstPublisherIsRefused() throws Exception {
        Waybill waybill = start(node().publishOnly());
        try (Connection first = db.begin()) {
            waybill.publish(first, event("a", "k"));
            Future<?> second = inBackground(() -> waybill.fromTransaction(tx -> tx.publish(event("a", "other"))));
            awaitLockWait();
            first.commit();

            assertThatThrownBy(second::get).hasMessageContaining(USED);
        }
    }

    @Test
    void whatReplacesAWaitingEventIsWhatItsIdThenStandsFor() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("now", "old").scheduledAt(FAR), event("now", "new"));
        publish(
                waybill,
                event("due", "old").scheduledAt(FAR),
                event("due", "new").scheduledAt(Instant.EPOCH));
        awaitCount("l", 2);

        for (String id : List.of("now", "due")) {
            publish(waybill, event(id, "new"));
            assertThatIllegalArgumentException().isThrownBy(() -> publish(waybill, event(id, "old")));
        }
        awaitOnceInOrder("l", 2);
    }

    @Test
    void aClaimWithoutAFingerprintMatchesEveryEvent() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("a", "k"));
        db.execute("UPDATE waybill_claim SET fingerprint = NULL WHERE consumer = 'publish'");

        publish(waybill, event("a", "other"), event("a").scheduledAt(FAR));
        waybill.inTransaction(tx -> tx.publishAll(List.of(event("a"), event("b"))));
        db.execute(engine.sql.longPublishCall(), "test.other", null, "{}", "a", null);

        awaitOnceInOrder("l", 2);
    }

    @Test
    void aListenerCannotCancelOrMoveWhatItHasJustSent() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            if (event.id().equals("go")) {
                tx.publish(event("a"));
                assertThat(tx.cancel("a")).isFalse();
                tx.publish(event("b"));
                assertThat(tx.reschedule("b", FAR)).isFalse();
            }
        }));
        publish(waybill, event("a").scheduledAt(FAR), event("b").scheduledAt(FAR), event("go"));

        awaitRest();
        assertThat(pending()).isEmpty();
        awaitOnceInOrder("l", 3);
    }

    private boolean wasRepeatInSql(Connection connection, String id) throws SQLException {
        if (engine == Engine.POSTGRESQL) {
            return Jdbc.rows(connection, "SELECT waybill_was_repeat(waybill_publish(?, 'k', '{}', ?))::int", TYPE, id)
                    .equals(List.of("1"));
        }
        Jdbc.execute(connection, engine.sql.longPublishCall(), TYPE, "k", "{}", id, null);
        return Jdbc.rows(connection, "SELECT @waybill_was_repeat").equals(List.of("1"));
    }

    private static void assertRefused(Waybill waybill, Connection connection, String id, NewEvent... events) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.publishAll(connection, List.of(events)))
                .withMessageContainingAll(USED, id);
    }
}
