package dev.waybill.internal.sealing;

import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.IndexRow;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.store.PublishStore.Reached;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.tenancy.HomeCheck;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The one way by which a node writes events, so that none is stored under outdated marks. */
public final class Outbox {

    private final Store store;
    private final SealedTypes types;
    private final PublishPipeline publishPipeline;
    private final Observers observers;
    private final HomeCheck home;

    public Outbox(
            Store store, SealedTypes types, PublishPipeline publishPipeline, Observers observers, HomeCheck home) {
        this.home = home;
        this.observers = observers;
        this.store = store;
        this.types = types;
        this.publishPipeline = publishPipeline;
    }

    public void requireHome(Connection connection) throws SQLException {
        home.require(connection, "publish");
    }

    public boolean canCommitWith(Connection connection, OutgoingEvent event) throws SQLException {
        requireHome(connection);
        return event.indexEntries().isEmpty() && store.publishing().canCommitWith(connection, event);
    }

    /** If it reaches nothing, the event must go through {@link #append}. */
    public Reached commitWith(Connection connection, OutgoingEvent event) throws SQLException {
        Reached reached = store.publishing().commitWith(connection, event);
        if (reached != Reached.NOTHING) {
            observers.published(event.type());
        }
        return reached;
    }

    /** Like {@link #append}, for a publisher, which is told if its transaction is read-only. */
    public Appended write(Connection connection, List<OutgoingEvent> events) throws SQLException {
        return append(connection, events)
                .orElseThrow(() -> new IllegalStateException(
                        "Cannot publish in a read-only transaction. Use one that may write, on the primary server."));
    }

    /** Returns nothing if the transaction is read-only. A refusal has written nothing. */
    public Optional<Appended> append(Connection connection, List<OutgoingEvent> given) throws SQLException {
        requireHome(connection);
        List<OutgoingEvent> events = oncePerId(given);
        Optional<Appended> appended = store.publishing().append(connection, events);
        while (appended.isEmpty()) {
            types.reload(connection);
            if (types.view().revision() <= OutgoingEvent.oldestRevision(events)) {
                return appended;
            }
            events = events.stream()
                    .map(event -> publishPipeline.sealAgain(event, () -> connection))
                    .toList();
            appended = store.publishing().append(connection, events);
        }
        List<IndexRow> indexed = new ArrayList<>();
        events.forEach(event ->
                event.indexEntries().forEach(entry -> indexed.add(new IndexRow(event.id(), event.source(), entry))));
        if (!indexed.isEmpty()) {
            store.publishing().index(connection, indexed);
        }
        given.stream().filter(event -> !event.incoming()).forEach(event -> observers.published(event.type()));
        return appended;
    }

    /** What writing them one after another would leave: an id's first event that goes at once, or else its last. */
    private static List<OutgoingEvent> oncePerId(List<OutgoingEvent> events) {
        if (events.size() == 1) {
            return events;
        }
        Map<List<String>, Integer> kept = new HashMap<>();
        BitSet dropped = new BitSet();
        for (int i = 0; i < events.size(); i++) {
            OutgoingEvent event = events.get(i);
            if (event.ownId()) {
                kept.merge(List.of(event.source(), event.id()), i, (earlier, later) -> {
                    boolean replaced = events.get(earlier).isScheduled();
                    if (!replaced && !Arrays.equals(events.get(earlier).fingerprint(), event.fingerprint())) {
                        throw event.idIsReused();
                    }
                    dropped.set(replaced ? earlier : later);
                    return replaced ? later : earlier;
                });
            }
        }
        return IntStream.range(0, events.size())
                .filter(i -> !dropped.get(i))
                .mapToObj(events::get)
                .toList();
    }
}
