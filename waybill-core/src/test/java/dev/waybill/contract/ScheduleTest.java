package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class ScheduleTest extends Contract {

    private static final Duration SOON = Duration.ofMillis(300);
    private static final Duration LATER = Duration.ofDays(1);

    @Test
    void anEventArrivesWhenItIsDueAndTakesItsVersionThen() {
        Map<String, Instant> arrived = new ConcurrentHashMap<>();
        Waybill waybill = start(applying("l", (event, tx) -> arrived.put(event.id(), Instant.now())));
        Instant before = Instant.now();
        waybill.inTransaction(tx -> tx.publishAll(List.of(
                event("never", "k").scheduledAt(Instant.parse("9999-01-01T00:00:00Z")),
                event("soon", "k").scheduledAfter(SOON),
                event("now", "k"))));

        awaitApplied("l", "now", "soon");
        awaitOnceInOrder("l", 2);
        assertThat(arrived.get("soon")).isAfter(before.plus(SOON));
        assertThat(fate(waybill, "never", "l").state()).isEqualTo(State.SCHEDULED);
        assertThat(waybill.health().healthy()).isTrue();
    }

    @Test
    void schedulingAndCancellingArePartOfTheTransaction() throws SQLException {
        Waybill waybill = start(applying("l"));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("undone").scheduledAfter(Duration.ZERO));
            connection.rollback();
            waybill.publish(connection, event("kept").scheduledAfter(SOON));
            connection.commit();
            waybill.cancel(connection, "kept");
            connection.rollback();
        }
        awaitApplied("l", "kept");
    }

    @Test
    void aCancelledIdCanBeScheduledAgainAndADeliveredOneCannotBeCancelled() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("e").scheduledAfter(LATER));

        assertThat(waybill.<Boolean, RuntimeException>fromTransaction(tx -> tx.cancel("elsewhere", "e")))
                .isFalse();
        assertThat(cancel(waybill, "e")).isTrue();
        awaitOnceInOrder("l", 0);

        publish(waybill, event("e").scheduledAt(Instant.EPOCH));
        awaitApplied("l", "e");
        assertThat(cancel(waybill, "e")).isFalse();
    }

    @Test
    void aTraceSaysWhenAnIdWasLastCancelledUntilThatIsPruned() {
        Waybill waybill = start(node());
        Operations operations = waybill.operations();
        String id = "e".repeat(255);
        publish(waybill, event(id).scheduledAfter(LATER));
        Instant before = operations.now();
        cancel(waybill, id);
        Instant first = operations.trace(id).cancelledAt();
        assertThat(first).isBetween(before, operations.now());

        publish(waybill, event(id).scheduledAfter(LATER));
        assertThat(operations.trace(id).cancelledAt()).isNull();
        cancel(waybill, id);
        assertThat(operations.trace(id).cancelledAt()).isAfter(first);

        operations.setRetention(Duration.ZERO, Duration.ofSeconds(1));
        db.execute("UPDATE waybill_claim SET claimed_at = '2020-01-01' WHERE event_id = ?", id);
        Wait.until(() -> {
            operations.prune();
            return operations.trace(id).cancelledAt() == null;
        });
    }

    @Test
    void anIdThatWasPublishedAfterItsCancellationIsNotCalledCancelledOnceItIsPruned() {
        Waybill waybill = start(node());
        Operations operations = waybill.operations();
        publish(waybill, event("paid").scheduledAfter(LATER));
        cancel(waybill, "paid");
        publish(waybill, event("paid"));

        operations.setRetention(Duration.ZERO, Duration.ofDays(1));
        Wait.until(() -> {
            operations.prune();
            return operations.trace("paid").events().isEmpty();
        });

        assertThat(operations.trace("paid").cancelledAt()).isNull();
    }

    @Test
    void onlyACancelThatRemovedAnEventAndCommittedIsRecorded() throws SQLException {
        Waybill waybill = start(node());
        cancel(waybill, "absent");
        publish(waybill, event("replaced").scheduledAfter(LATER));
        publish(waybill, event("replaced"));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("undone").scheduledAfter(LATER));
            waybill.cancel(connection, "undone");
            connection.rollback();
        }

        assertThat(db.rows("SELECT event_id FROM waybill_claim WHERE consumer <> 'publish'"))
                .isEmpty();
    }

    @Test
    void aCancelThatRacesWithFallingDueTellsTheTruth() {
        Waybill waybill = start(applying("l"));
        start(applying("l"));
        List<String> delivered = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            publish(waybill, event("e" + i).scheduledAfter(Duration.ZERO));
            for (int pause = 0; pause < i % 10; pause++) {
                db.execute("SELECT 1");
            }
            if (!cancel(waybill, "e" + i)) {
                delivered.add("e" + i);
            }
        }
        awaitOnceInOrder("l", delivered.size());
        assertThat(applied("l")).containsExactlyInAnyOrderElementsOf(delivered);
    }

    @Test
    void aKeyThatATransactionHoldsDelaysNoOtherScheduledEvent() throws SQLException {
        Waybill waybill = start(applying("l").grouped());
        try (Connection holder = db.begin()) {
            waybill.publish(holder, event("open", "held"));
            List<NewEvent> events = new ArrayList<>();
            for (int i = 0; i < 450; i++) {
                events.add(event("held" + i, "held").scheduledAt(Instant.EPOCH));
            }
            events.add(event("free", "other").scheduledAfter(Duration.ZERO));
            waybill.inTransaction(tx -> tx.publishAll(events));

            awaitApplied("l", "free");
            holder.commit();
        }
        awaitOnceInOrder("l", 452);
        assertThat(applied("l")).startsWith("free", "open", "held0", "held1").endsWith("held449");
    }

    @Test
    void anotherNodeDeliversWhatAStoppedOneScheduled() {
        start(applying("l"));
        try (Waybill brief = node().start()) {
            publish(brief, event("e").scheduledAfter(SOON));
        }
        awaitApplied("l", "e");
    }

    @Test
    void aListenerCanScheduleAndCancel() {
        publish(
                start(applying("l", (event, tx) -> {
                    if (event.id().equals("invoice-sent")) {
                        tx.publish(event("reminder").scheduledAfter(SOON));
                        assertThat(tx.cancel(
                                        tx.publish(NewEvent.json(TYPE, "{}").scheduledAfter(Duration.ZERO))))
                                .isTrue();
                    }
                })),
                event("invoice-sent"));
        awaitApplied("l", "invoice-sent", "reminder");
    }

    private static boolean cancel(Waybill waybill, String id) {
        return waybill.fromTransaction(tx -> tx.cancel(id));
    }
}
