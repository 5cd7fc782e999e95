package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Reached;
import dev.waybill.internal.store.Store;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replacing a scheduled event, and moving it to another time. */
@Tag("slow")
class RescheduleTest extends Contract {

    private static final Instant PAST = Instant.parse("2001-01-01T00:00:00Z");
    private static final Instant FAR = Instant.parse("2999-01-01T00:00:00Z");

    private final List<Event<byte[]>> received = new CopyOnWriteArrayList<>();

    @Test
    void schedulingAWaitingIdReplacesItsTimeAndContent() {
        Waybill waybill = startReceiving();
        publish(
                waybill,
                NewEvent.bytes("test.other", "text/plain", new byte[1])
                        .withId("e")
                        .withKey("old")
                        .withHeader("old", "1")
                        .withTime(Instant.EPOCH)
                        .scheduledAt(FAR),
                saying("e", 2).withKey("new").withHeader("new", "2").scheduledAt(PAST));

        awaitOnceInOrder("l", 1);
        Event<byte[]> event = received.get(0);
        assertThat(payloads()).containsExactly("2");
        assertThat(event.key()).isEqualTo("new");
        assertThat(event.contentType()).isEqualTo("application/json");
        assertThat(event.headers()).containsOnlyKeys("new");
        assertThat(event.time()).isEqualTo(PAST);
        assertThat(waiting()).isEmpty();
    }

    @Test
    void theOldTimeNoLongerCounts() {
        Waybill publisher = start(node().listener(applying("l")).publishOnly());
        publish(
                publisher,
                event("replaced").scheduledAt(PAST),
                event("replaced").scheduledAt(FAR),
                event("moved").scheduledAt(PAST),
                event("kept").scheduledAt(PAST));
        assertThat(reschedule(publisher, "moved", FAR)).isTrue();

        start(applying("l"));

        awaitOnceInOrder("l", 1);
        assertThat(waiting()).containsExactly("moved", "replaced");
    }

    @Test
    void oneCallCountsAsItsEventsOneAfterAnother() {
        Waybill waybill = startReceiving();
        publish(waybill, saying("a", 0).scheduledAt(FAR), saying("d", 0).scheduledAt(FAR));

        waybill.inTransaction(tx -> tx.publishAll(List.of(
                        saying("z", 1).scheduledAt(FAR),
                        saying("z", 2).scheduledAt(PAST),
                        saying("a", 3).scheduledAt(PAST),
                        saying("m", 4).scheduledAt(PAST),
                        saying("b", 5).scheduledAt(FAR),
                        saying("b", 6),
                        saying("d", 7),
                        saying("d", 8),
                        saying("c", 9),
                        saying("c", 10).scheduledAt(FAR))
                .stream()
                .map(event -> event.withKey("k"))
                .toList()));

        awaitOnceInOrder("l", 6);
        assertThat(payloads()).containsExactly("6", "7", "9", "2", "3", "4");
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aGeneratedIdCanBeReplacedUntilItFallsDue() {
        Waybill waybill = startReceiving();
        NewEvent unnamed = NewEvent.json(TYPE, "0").withKey("k");
        List<String> ids = waybill.fromTransaction(tx ->
                tx.publishAll(List.of(unnamed.scheduledAt(PAST), unnamed.scheduledAt(FAR), unnamed.scheduledAt(FAR))));
        awaitCount("l", 1);

        publish(
                waybill,
                saying(ids.get(0), 1).withKey("k").scheduledAt(FAR),
                saying(ids.get(1), 2).withKey("k"),
                saying(ids.get(2), 3).withKey("k").scheduledAt(PAST));

        awaitOnceInOrder("l", 3);
        assertThat(payloads()).containsExactly("0", "2", "3");
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aGeneratedIdThatAnEarlierReleaseLeftUnclaimedCanBeReplacedAndMoved() {
        Waybill waybill = startReceiving();
        publish(waybill, saying("a", 1).scheduledAt(FAR), saying("b", 2).scheduledAt(FAR));
        db.execute("UPDATE waybill_scheduled SET own_id = false");
        db.execute("DELETE FROM waybill_claim");

        publish(waybill, saying("a", 3).scheduledAt(PAST));
        assertThat(reschedule(waybill, "b", PAST)).isTrue();

        awaitOnceInOrder("l", 2);
        assertThat(payloads()).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void anIdThatHasGoneOutStaysARepeat() {
        Waybill waybill = startReceiving();
        publish(waybill, event("due").scheduledAt(PAST), event("direct"));
        awaitCount("l", 2);

        for (String id : List.of("due", "direct")) {
            assertThat(reschedule(waybill, id, FAR)).isFalse();
            publish(waybill, event(id).scheduledAt(FAR), event(id));
        }

        awaitOnceInOrder("l", 2);
        assertThat(waiting()).isEmpty();
        assertThat(logged()).isEqualTo(2);
    }

    @Test
    void publishingAWaitingIdSendsItNowAndOnce() throws SQLException {
        Waybill waybill = startReceiving();
        publish(waybill, saying("a", 0).scheduledAt(FAR), saying("b", 0).scheduledAt(FAR));
        db.execute("UPDATE waybill_claim SET claimed_at = '2001-01-01'");

        publish(waybill, saying("a", 1).withKey("k"), saying("a", 2).withKey("k"));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, saying("b", 3).withKey("k"));
            waybill.publish(connection, saying("b", 4).withKey("k"));
            connection.commit();
        }

        awaitOnceInOrder("l", 2);
        assertThat(payloads()).containsExactly("1", "3");
        assertThat(waiting()).isEmpty();
        assertThat(db.rows("SELECT event_id FROM waybill_claim WHERE claimed_at < '2002-01-01'"))
                .as("claims whose window did not start anew")
                .isEmpty();
    }

    @Test
    void aMoveKeepsTheContentAndWakesTheNodeThatDelivers() throws SQLException {
        Waybill delivering = startReceiving();
        Waybill publisher = start(node().publishOnly());
        NewEvent event = saying("e", 1).withKey("k").withHeader("h", "1").scheduledAt(FAR);
        publish(publisher, event, event.withSource("elsewhere").withId("f").withTime(Instant.EPOCH));
        awaitRest();

        assertThat(reschedule(delivering, "f", PAST)).isFalse();
        assertThat(reschedule(delivering, "e", PAST)).isTrue();
        awaitApplied("l", "e");
        try (Connection connection = db.begin()) {
            assertThat(publisher.reschedule(connection, "elsewhere", "f", PAST)).isTrue();
            connection.commit();
        }

        awaitApplied("l", "e", "f");
        assertThat(payloads()).containsExactly("1", "1");
        assertThat(received).extracting(Event::time).containsExactly(PAST, Instant.EPOCH);
        assertThat(received).allMatch(each -> each.headers().containsKey("h") && "k".equals(each.key()));
    }

    @Test
    void aMoveThatFindsNothingLeavesTheIdFree() {
        Waybill waybill = start(applying("l"));
        assertThat(reschedule(waybill, "e", PAST)).isFalse();

        publish(waybill, event("e"));

        awaitApplied("l", "e");
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aListenerCanMoveAndReplace() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            if (event.id().equals("go")) {
                assertThat(tx.reschedule("moved", PAST)).isTrue();
                tx.publish(event("sent"));
            }
        }));

        publish(waybill, event("moved").scheduledAt(FAR), event("sent").scheduledAt(FAR), event("go"));

        awaitOnceInOrder("l", 3);
    }

    @Test
    void aRollbackOrARefusalChangesNothing() throws SQLException {
        Waybill waybill = startReceiving();
        publish(waybill, saying("e", 1).scheduledAt(FAR));
        try (Connection connection = db.begin()) {
            waybill.reschedule(connection, "e", PAST);
            waybill.publish(connection, saying("e", 2).scheduledAt(PAST));
            waybill.publish(connection, saying("e", 3));
            connection.rollback();

            assertThatIllegalArgumentException().isThrownBy(() -> waybill.reschedule(connection, "e", Instant.MAX));
            Jdbc.execute(connection, "SET TRANSACTION READ ONLY");
            for (NewEvent event : List.of(saying("e", 4), saying("e", 5).scheduledAt(PAST))) {
                assertThatIllegalStateException().isThrownBy(() -> waybill.publish(connection, event));
            }
            connection.commit();
            connection.setAutoCommit(true);
            assertThatIllegalStateException().isThrownBy(() -> waybill.reschedule(connection, "e", PAST));
        }

        awaitOnceInOrder("l", 0);
        assertThat(reschedule(waybill, "e", PAST)).isTrue();
        awaitOnceInOrder("l", 1);
        assertThat(payloads()).containsExactly("1");
    }

    @Test
    void aWriteUnderOutdatedMarksLeavesTheWaitingEventAsItWas() throws SQLException {
        publish(start(node().publishOnly()), saying("e", 1).scheduledAt(FAR));
        db.execute("INSERT INTO waybill_sealed_type VALUES (1, 'other.type', '', '')");
        String source = db.rows("SELECT source FROM waybill_scheduled").get(0);
        OutgoingEvent now = unsealed(source, null);

        try (Connection connection = db.begin()) {
            Store store = Stores.open(engine, connection);
            assertThat(store.publishing().append(connection, List.of(now))).isEmpty();
            assertThat(store.publishing().append(connection, List.of(now, now))).isEmpty();
            assertThat(store.publishing().append(connection, List.of(unsealed(source, PAST))))
                    .isEmpty();
            if (store.publishing().canCommitWith(connection, now)) {
                assertThat(store.publishing().commitWith(connection, now)).isEqualTo(Reached.NOTHING);
            }
            connection.commit();
        }

        assertThat(db.rows("SELECT event_id FROM waybill_scheduled WHERE due_at > '2998-01-01'"))
                .containsExactly("e");
    }

    @Test
    void whoeverWaitsForAnotherTransactionHasTheLastWord() throws Exception {
        Waybill waybill = startReceiving();
        for (String id : List.of("cancelled", "moved", "replaced", "sent", "dropped")) {
            publish(waybill, saying(id, 0).scheduledAt(FAR));
        }

        inTurn(
                first -> waybill.publish(first, saying("new", 0).scheduledAt(FAR)),
                second -> waybill.publish(second, saying("new", 1).scheduledAt(PAST)));
        inTurn(
                first -> waybill.cancel(first, "cancelled"),
                second -> waybill.publish(second, saying("cancelled", 2).scheduledAt(PAST)));
        inTurn(
                first -> waybill.reschedule(first, "moved", FAR),
                second -> waybill.publish(second, saying("moved", 3).scheduledAt(PAST)));
        inTurn(
                first -> waybill.publish(first, saying("replaced", 4).scheduledAt(FAR)),
                second ->
                        assertThat(waybill.reschedule(second, "replaced", PAST)).isTrue());
        inTurn(
                first -> waybill.publish(first, saying("sent", 0).scheduledAt(FAR)),
                second -> waybill.publish(second, saying("sent", 5)));
        inTurn(
                first -> waybill.publish(first, saying("dropped", 0).scheduledAt(FAR)),
                second -> assertThat(waybill.cancel(second, "dropped")).isTrue());

        awaitOnceInOrder("l", 5);
        assertThat(payloads()).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aMoveThatRacesWithFallingDueTellsTheTruth() {
        Waybill waybill = start(applying("l"));
        start(applying("l"));
        List<String> moved = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            publish(waybill, event("e" + i).scheduledAfter(Duration.ofMillis(i % 10)));
            if (reschedule(waybill, "e" + i, FAR)) {
                moved.add("e" + i);
            }
        }

        awaitOnceInOrder("l", 60 - moved.size());
        assertThat(waiting()).containsExactlyInAnyOrderElementsOf(moved);
    }

    @Test
    void transactionsThatRaceForTheSameIdsNeitherDeadlockNorSendOneTwice() throws Exception {
        Waybill waybill = start(applying("l"));
        int ids = 40;
        for (int i = 0; i < ids; i++) {
            publish(waybill, event("e" + i).scheduledAt(FAR));
        }

        inParallel(4, thread -> {
            Random random = new Random(thread);
            try (Connection connection = db.begin()) {
                for (int step = 0; step < 3 * ids; step++) {
                    NewEvent event = event("e" + step / 3);
                    switch (random.nextInt(8)) {
                        case 0 -> waybill.publish(connection, event);
                        case 1 -> waybill.publish(connection, event.scheduledAt(PAST));
                        case 2, 3, 4 -> waybill.publish(connection, event.scheduledAt(FAR));
                        default -> waybill.reschedule(connection, "e" + step / 3, FAR);
                    }
                    connection.commit();
                }
            }
            return thread;
        });
        waiting().forEach(id -> reschedule(waybill, id, PAST));

        awaitOnceInOrder("l", ids);
        assertThat(logged()).isEqualTo(ids);
    }

    @Test
    void anOpenRepeatableReadTransactionDelaysNoOtherId() throws SQLException {
        Waybill waybill = start(node().publishOnly());
        for (String name : List.of("a", "m", "m-", "z")) {
            publish(waybill, event(name + "1").scheduledAt(FAR), event(name + "2"));
        }
        try (Connection open = db.begin()) {
            open.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            moveInEveryWay(waybill, open, "m");
            for (String name : List.of("a", "m-", "z")) {
                waybill.inTransaction(tx -> moveInEveryWay(waybill, tx.connection(), name));
            }
            open.commit();
        }

        assertThat(waiting()).containsExactly("a3", "m-3", "m3", "z3");
    }

    private static void moveInEveryWay(Waybill waybill, Connection connection, String name) {
        waybill.reschedule(connection, name + "0", FAR);
        waybill.reschedule(connection, name + "1", FAR);
        waybill.publishAll(
                connection,
                List.of(1, 2, 3).stream()
                        .map(n -> event(name + n).scheduledAt(FAR))
                        .toList());
        waybill.publish(connection, event(name + "1"));
        waybill.publish(connection, event(name + "2"));
    }

    /** The first transaction commits once the second is waiting for it. */
    private void inTurn(Consumer<Connection> first, Consumer<Connection> second) throws Exception {
        try (Connection one = db.begin();
                Connection other = db.begin()) {
            first.accept(one);
            Future<?> blocked = inBackground(() -> {
                second.accept(other);
                other.commit();
                return true;
            });
            awaitLockWait();
            one.commit();
            blocked.get();
        }
    }

    private Waybill startReceiving() {
        return start(applying("l", (event, tx) -> received.add(event)));
    }

    private List<String> payloads() {
        return received.stream()
                .map(event -> new String(event.payload(), UTF_8))
                .toList();
    }

    private static NewEvent saying(String id, int number) {
        return NewEvent.json(TYPE, String.valueOf(number)).withId(id);
    }

    private static OutgoingEvent unsealed(String source, @Nullable Instant due) {
        return new OutgoingEvent(
                "e",
                true,
                source,
                TYPE,
                null,
                null,
                "text/plain",
                null,
                new byte[1],
                due,
                null,
                false,
                null,
                0,
                List.of());
    }

    private static boolean reschedule(Waybill waybill, String id, Instant due) {
        return waybill.fromTransaction(tx -> tx.reschedule(id, due));
    }
}
