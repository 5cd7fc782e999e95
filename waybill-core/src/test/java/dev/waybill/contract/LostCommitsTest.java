package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Change;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/**
 * A failover that loses commits, behind a pooler that hides it: between two statements of a node, the tables become
 * what another history has made of them. The crash test does the same with real replicas.
 */
class LostCommitsTest extends Contract {

    private static final LaneRef LANE = new LaneRef(1, 0, List.of(TYPE), true);
    private static final Page.Limits LIMITS = new Page.Limits(true, 10, 1000, 1000, 1000);

    private record Switch(String statement, Runnable change) {}

    private final AtomicReference<Switch> next = new AtomicReference<>();

    @Test
    void aListenerGetsWhatTheNewLogHas() {
        Listener listener = applying("l").lanes(1);
        backlog(listener, List.of(event("lost", "k")));
        before("waybill_begin_attempt|waybill_lock_lane", () -> replaceInLog("lost", "kept"));

        startSwitching(listener);

        awaitApplied("l", "kept");
    }

    @Test
    void soDoesOneThatKeepsUp() {
        Waybill waybill = startSwitching(applying("l").lanes(1));
        publish(waybill, event("first", "k"));
        awaitOnceInOrder("l", 1);
        before("waybill_take", () -> replaceInLog("lost", "kept"));

        publish(waybill, event("lost", "k"));

        awaitApplied("l", "first", "kept");
    }

    @Test
    void anEmptyScanDoesNotPassAnEventOfTheNewLog() throws SQLException {
        backlog(applying("l").lanes(1), List.of(NewEvent.json("other", "{}").withId("lost")));
        try (Connection connection = db.begin()) {
            Store store = Stores.open(engine, connection);
            Sequencer.drain(store.log(), connection, new dev.waybill.internal.sequence.Messages());
            Page empty = store.lanes().read(connection, LANE, LIMITS);
            assertThat(empty.through()).isEqualTo(1);

            replaceInLog("lost", "kept");

            assertThat(advance(store, connection, empty.cursor().stamp(), 1)).isFalse();
            assertThat(advance(
                            store,
                            connection,
                            store.lanes()
                                    .read(connection, LANE, LIMITS)
                                    .cursor()
                                    .stamp(),
                            1))
                    .isTrue();
        }
    }

    @Test
    void aRelaySendsWhatTheNewLogHas() {
        MemoryBroker broker = new MemoryBroker();
        Waybill waybill = start(
                node(switching()).relay(Relay.named("r").types(TYPE).to(broker).lanes(1)));
        publish(waybill, event("first", "k"));
        awaitRest();
        before("waybill_take", () -> replaceInLog("lost", "kept"));

        publish(waybill, event("lost", "k"));

        awaitRest();
        assertThat(broker.ids()).containsExactly("first", "kept");
    }

    /** The other history has changed the lane as often, and has come to another position. */
    @Test
    void aStampOfTheLostHistoryIsNotFoundAgain() throws SQLException {
        backlog(applying("l").lanes(1), events(2, 1));
        try (Connection connection = db.begin()) {
            Store store = Stores.open(engine, connection);
            Sequencer.drain(store.log(), connection, new dev.waybill.internal.sequence.Messages());
            Stamp common = store.lanes().read(connection, LANE, LIMITS).cursor().stamp();
            assertThat(advance(store, connection, common, 2)).isTrue();
            Stamp lost = store.lanes().read(connection, LANE, LIMITS).cursor().stamp();

            db.execute(
                    "UPDATE waybill_cursor SET position = 0, stamp = ?"
                            + (engine == Engine.POSTGRESQL ? ", generation = " + common.generation() : ""),
                    common.value());
            assertThat(advance(store, connection, common, 1)).isTrue();

            assertThat(advance(store, connection, lost, 2)).isFalse();
        }
    }

    @Test
    void aLostEventsFailureIsNotChargedToItsSuccessor() {
        Waybill waybill = startSwitching(applying("l", (event, tx) -> {
                    if (event.id().equals("lost")) {
                        before("waybill_begin_attempt|waybill_lock_lane", () -> replaceInLog("lost", "kept"));
                        throw new PermanentFailure("its own");
                    }
                })
                .lanes(1));
        publish(waybill, event("first", "k"));
        awaitOnceInOrder("l", 1);

        publish(waybill, event("lost", "k"));

        awaitApplied("l", "first", "kept");
        assertThat(pending()).isEmpty();
    }

    private static boolean advance(Store store, Connection connection, Stamp from, long position) throws SQLException {
        return store.lanes()
                .advance(connection, Change.after(LANE, from), new Progress(position, List.of(), List.of(), List.of()));
    }

    private void replaceInLog(String lost, String kept) {
        db.execute(
                "UPDATE waybill_log SET event_id = ?, sequenced_at = " + engine.sql.now() + " WHERE event_id = ?",
                kept,
                lost);
    }

    private void before(String statement, Runnable change) {
        next.set(new Switch("(?s).*(" + statement + ").*", change));
    }

    private Waybill startSwitching(Subscriber<?> listener) {
        return start(node(switching()).listener(listener));
    }

    private DataSource switching() {
        return wrap(DataSource.class, db.pool(10));
    }

    private <T> T wrap(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    Switch due = next.get();
                    if (due != null
                            && method.getName().equals("prepareStatement")
                            && ((String) arguments[0]).matches(due.statement())
                            && next.compareAndSet(due, null)) {
                        due.change().run();
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        return method.getName().equals("getConnection")
                                ? wrap(Connection.class, (Connection) result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
