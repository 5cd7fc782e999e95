package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublishingTest extends Contract {

    private Waybill waybill;

    @BeforeEach
    void startNode() {
        waybill = start(applying("l"));
    }

    @Test
    void anEventExistsOnlyIfItsTransactionCommits() {
        IOException own = new IOException("the business rule said no");
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(event("rolled-back", "k"));
                    throw own;
                }))
                .isSameAs(own);
        publish(waybill, event("committed", "k"));

        awaitApplied("l", "committed");
        awaitOnceInOrder("l", 1);
    }

    @Test
    void aPlainConnectionsCommitStartsDeliveryWithoutAPoll() throws SQLException {
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("rolled-back", "k"));
            connection.rollback();
            waybill.publish(connection, event("committed", "k"));
            connection.commit();
        }
        awaitApplied("l", "committed");
    }

    @Test
    void refusesAutoCommit() throws SQLException {
        try (Connection connection = DriverManager.getConnection(db.url())) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> waybill.publish(connection, event("e")))
                    .withMessageContainingAll("auto-commit", "setAutoCommit(false)");
        }
        awaitOnceInOrder("l", 0);
    }

    @Test
    void refusesAReadOnlyTransactionAndLeavesItUsable() throws SQLException {
        try (Connection connection = db.begin()) {
            connection.setReadOnly(true);
            assertThatIllegalStateException()
                    .isThrownBy(() -> waybill.publish(connection, event("e")))
                    .withMessageContaining("read-only");
            assertThatIllegalStateException()
                    .isThrownBy(() -> waybill.publishAll(connection, events(2, 1)))
                    .withMessageContaining("read-only");
            assertThat(Jdbc.rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void refusesATransactionThatHasEnded() {
        Transaction kept = waybill.fromTransaction(tx -> tx);

        assertThatIllegalStateException()
                .isThrownBy(() -> kept.publish(event("e")))
                .withMessageContaining("has ended");
        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.publish(kept.connection(), event("e")))
                .withMessageContaining("has ended");
        assertThatThrownBy(() -> kept.connection().createStatement()).hasMessageContaining("has ended");
    }

    @Test
    void aRollbackToASavepointLeavesNoEventAndNoGap() throws SQLException {
        waybill.inTransaction(tx -> {
            tx.publish(event("first", "k"));
            Savepoint savepoint = tx.connection().setSavepoint();
            tx.publish(event("undone", "k"));
            tx.connection().rollback(savepoint);
            tx.publish(event("second", "k"));
        });
        awaitApplied("l", "first", "second");
        awaitOnceInOrder("l", 2);
    }

    @Test
    void aTransactionThatTriedToEndItselfIsRolledBack() {
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(event("e"));
                    assertThatThrownBy(tx.connection()::rollback).isInstanceOf(SQLException.class);
                }))
                .isInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "rollback() is not allowed");
        awaitOnceInOrder("l", 0);
    }

    @Test
    void generatedIdsAreVersion7AndComeBackInOrder() {
        List<NewEvent> events = Collections.nCopies(3, NewEvent.json(TYPE, "{}").withKey("k"));
        List<String> ids = waybill.fromTransaction(tx -> tx.publishAll(events));

        assertThat(ids)
                .doesNotHaveDuplicates()
                .allMatch(id -> UUID.fromString(id).version() == 7);
        awaitApplied("l", ids.toArray(String[]::new));
    }

    @Test
    void anOwnIdPublishedAgainDeliversNothingAndLeavesNoGap() {
        publish(waybill, event("a", "k"), event("a", "k"));
        waybill.inTransaction(
                tx -> tx.publishAll(List.of(event("a", "k"), event("b", "k"), event("b", "k"), event("c", "k"))));

        awaitApplied("l", "a", "b", "c");
        awaitOnceInOrder("l", 3);
        assertThat(logged()).isEqualTo(3);
    }

    @Test
    void anOwnIdIsFreeAgainIfItsFirstPublisherRollsBack() throws Exception {
        try (Connection first = db.begin()) {
            waybill.publish(first, event("a", "k"));
            Future<String> second = inBackground(() -> waybill.fromTransaction(tx -> tx.publish(event("a", "k"))));
            awaitLockWait();
            first.rollback();
            assertThat(second.get()).isEqualTo("a");
        }
        awaitOnceInOrder("l", 1);
    }

    @Test
    void oneIdFromTwoSourcesIsTwoEvents() {
        publish(waybill, event("a", "k").withSource("north"), event("a", "k").withSource("south"));
        awaitApplied("l", "a", "a");
    }

    @Test
    void manyEventsInOneCallKeepTheirOrder() {
        waybill.inTransaction(tx -> tx.publishAll(events(1000, 7)));

        awaitOnceInOrder("l", 1000);
        assertThat(db.rows("SELECT event_id FROM waybill_log ORDER BY position"))
                .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> "e" + i).toList());
        assertThat(db.rows("SELECT event_id FROM effect WHERE event_key = 'k3' AND version <= 2 ORDER BY n"))
                .containsExactly("e3", "e10");
    }

    @Test
    void callsThatShareKeysInAnyOrderDoNotDeadlock() throws Exception {
        inParallel(4, thread -> {
            Random random = new Random(thread);
            List<NewEvent> events = new ArrayList<>();
            IntStream.range(0, 10)
                    .forEach(key -> events.add(NewEvent.json(TYPE, "{}").withKey("k" + key)));
            for (int call = 0; call < 25; call++) {
                Collections.shuffle(events, random);
                waybill.inTransaction(tx -> tx.publishAll(events));
            }
            return thread;
        });
        awaitOnceInOrder("l", 1000);
    }

    @Test
    void aRefusedCallWritesNothingAndLeavesTheTransactionUsable() {
        NewEvent tooLarge = NewEvent.bytes(TYPE, "application/octet-stream", new byte[(1 << 20) + 1]);
        waybill.inTransaction(tx -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> tx.publishAll(List.of(event("beside-a-bad-one", "k"), tooLarge)))
                    .withMessageContainingAll("1048577", "1048576", "maxPayloadBytes");
            tx.publish(event("good", "k"));
        });
        awaitApplied("l", "good");
        awaitOnceInOrder("l", 1);
    }

    @Test
    void aClosedNodeRefusesToPublish() {
        waybill.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> publish(waybill, event("e")))
                .withMessageContaining("closed");
    }
}
