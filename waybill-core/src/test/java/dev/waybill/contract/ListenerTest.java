package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a listener gets, and what it may do with its transaction. */
class ListenerTest extends Contract {

    private static final String FOLLOW_UP = "test.follow.up";

    interface Misuse {
        void on(Connection connection) throws SQLException;
    }

    @SuppressWarnings("ImmutableEnumChecker") // Lambdas without state.
    enum Ending {
        COMMIT(Connection::commit),
        ROLLBACK(Connection::rollback),
        AUTO_COMMIT(connection -> connection.setAutoCommit(true)),
        ABORT(connection -> connection.abort(Runnable::run)),
        COMMIT_UNWRAPPED(connection -> connection.unwrap(Connection.class).commit()),
        COMMIT_BEHIND_A_STATEMENT(
                connection -> connection.createStatement().getConnection().commit()),
        ROLLBACK_BEHIND_A_STATEMENT(
                connection -> connection.createStatement().getConnection().rollback()),

        COMMIT_IN_SQL(connection -> Jdbc.execute(connection, "COMMIT")),
        ROLLBACK_IN_SQL(connection -> Jdbc.execute(connection, "ROLLBACK"));

        final Misuse misuse;

        Ending(Misuse misuse) {
            this.misuse = misuse;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aListenerCannotSeparateItsEffectFromItsClaim(Ending ending) {
        Waybill waybill = start(applying("l", (event, tx) -> {
            if (event.id().equals("misused")) {
                try {
                    ending.misuse.on(tx.connection());
                } catch (SQLException swallowed) {
                    // The listener carries on as if nothing had happened.
                }
                apply("l", event, tx);
            }
        }));
        publish(waybill, event("before", "k"), event("misused", "k"));

        awaitPending("misused failed 3");
        assertThat(applied("l")).containsExactly("before");
        assertThat(db.rows("SELECT event_id FROM waybill_claim WHERE consumer <> 'publish'"))
                .containsExactly("before");
    }

    @Test
    void closingTheConnectionIsHarmless() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            tx.connection().close();
            tx.connection().createStatement().getConnection().close();
            tx.connection().setAutoCommit(false);
            apply("after-close", event, tx);
        }));
        publish(waybill, event("e"));
        awaitApplied("after-close", "e");
    }

    @Test
    void aListenerMayRecoverFromAnErrorWithASavepoint() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            Savepoint savepoint = tx.connection().setSavepoint();
            assertThatThrownBy(() -> Jdbc.execute(tx.connection(), "SELECT * FROM missing"))
                    .isInstanceOf(SQLException.class);
            tx.connection().rollback(savepoint);
        }));
        publish(waybill, event("e"));
        awaitApplied("l", "e");
    }

    @Test
    void aListenerThatLeavesItsThreadInterruptedStillCommits() {
        Waybill waybill =
                start(applying("l", (event, tx) -> Thread.currentThread().interrupt()));
        publish(waybill, event("a", "k"), event("b", "k"));
        awaitApplied("l", "a", "b");
    }

    @Test
    void followUpEventsCommitWithTheEffectOnce() {
        Waybill waybill = start(
                applying("first", (event, tx) -> {
                    tx.publish(NewEvent.json(FOLLOW_UP, "{}").withKey("k"));
                    if (event.attempt() == 1) {
                        throw new IllegalStateException("after publishing");
                    }
                }),
                followUps());
        publish(waybill, event("e"));

        awaitApplied("first", "e");
        awaitOnceInOrder("second", 1);
    }

    @Test
    void aRollbackToASavepointDropsTheFollowUpsAfterIt() {
        Waybill waybill = start(
                applying("first", (event, tx) -> {
                    tx.publish(followUp("kept"));
                    Savepoint savepoint = tx.connection().setSavepoint();
                    tx.publishAll(List.of(followUp("undone-1"), followUp("undone-2")));
                    tx.connection().rollback(savepoint);
                    tx.publish(followUp("also-kept"));
                    Jdbc.execute(tx.connection(), "SAVEPOINT in_sql");
                    tx.publish(followUp("undone-3"));
                    Jdbc.execute(tx.connection(), "ROLLBACK TO SAVEPOINT in_sql");
                }),
                followUps());
        publish(waybill, event("e"));

        awaitApplied("second", "kept", "also-kept");
        awaitOnceInOrder("second", 2);
    }

    @Test
    void aSlowListenerHoldsNoKeyOfItsFollowUps() throws InterruptedException {
        CountDownLatch published = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        Waybill[] node = new Waybill[1];
        node[0] = start(
                applying("first", (event, tx) -> {
                    node[0].publish(tx.connection(), followUp("from-the-listener"));
                    published.countDown();
                    Wait.on(finish);
                }),
                followUps());
        publish(node[0], event("e"));
        Wait.on(published);

        publish(node[0], followUp("from-the-application"));
        finish.countDown();

        awaitApplied("second", "from-the-application", "from-the-listener");
    }

    @Test
    void patternsChooseEventsAndTheExactTypeWins() {
        Waybill waybill = start(
                Listener.named("sales")
                        .on("sales.*", String.class, (event, tx) -> apply("pattern", event, tx))
                        .on("sales.invoice.paid", String.class, (event, tx) -> apply("exact", event, tx)),
                Listener.named("paid").on("*.paid", String.class, (event, tx) -> apply("paid", event, tx)),
                Listener.named("odd").on("a_b.%", String.class, (event, tx) -> apply("odd", event, tx)),
                Listener.named("all").on("*", String.class, (event, tx) -> apply("all", event, tx)));
        List<String> types = List.of(
                "sales.invoice.paid",
                "sales.order",
                "sales",
                "salesforce.lead",
                "rent.paid",
                "unpaid",
                "a_b.%",
                "axb.y");
        types.forEach(
                type -> publish(waybill, NewEvent.json(type, "{}").withId(type).withKey("k")));

        awaitOnceInOrder("all", types.size());
        assertThat(applied("exact")).containsExactly("sales.invoice.paid");
        assertThat(applied("pattern")).containsExactly("sales.order");
        assertThat(applied("paid")).containsExactly("sales.invoice.paid", "rent.paid");
        assertThat(applied("odd")).containsExactly("a_b.%");
        assertThat(pending()).isEmpty();
    }

    @Test
    void claimsStopASecondEffectWhenTheLogIsReadAgain() {
        AtomicInteger calls = new AtomicInteger();
        Listener grouped =
                applying("grouped", (event, tx) -> calls.incrementAndGet()).grouped();
        Listener single = applying("single", (event, tx) -> calls.incrementAndGet());
        try (Waybill waybill = node().listener(grouped).listener(single).start()) {
            waybill.inTransaction(tx -> tx.publishAll(events(200, 5)));
            awaitOnceInOrder("grouped", 200);
        }
        db.execute("UPDATE waybill_cursor SET position = 0");
        // A group that met a lock has run twice.
        calls.set(0);

        publish(start(grouped, single), event("new", "k0"));

        awaitOnceInOrder("grouped", 201);
        awaitOnceInOrder("single", 201);
        assertThat(calls).hasValue(2);
    }

    @Test
    void aSlowListenerDelaysNoOther() throws InterruptedException {
        CountDownLatch stuck = new CountDownLatch(2);
        CountDownLatch finish = new CountDownLatch(1);
        Waybill waybill = start(
                applying("slow", (event, tx) -> {
                            stuck.countDown();
                            Wait.on(finish);
                        })
                        .lanes(16),
                applying("quick"));
        waybill.inTransaction(tx -> tx.publishAll(events(100, 100)));
        Wait.on(stuck);

        publish(waybill, event("later"));
        awaitCount("quick", 101);
        assertThat(applied("slow")).isEmpty();

        finish.countDown();
        awaitOnceInOrder("slow", 101);
    }

    private static NewEvent followUp(String id) {
        return NewEvent.json(FOLLOW_UP, "{}").withId(id).withKey("follow-ups");
    }

    private static Listener followUps() {
        return Listener.named("second").on(FOLLOW_UP, byte[].class, (event, tx) -> apply("second", event, tx));
    }
}
