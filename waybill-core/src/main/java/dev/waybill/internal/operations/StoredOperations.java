package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Operations;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The operations API over a store. */
public final class StoredOperations implements Operations {

    private final Store store;
    private final Connections connections;
    private final Runnable workChanged;
    private final String actor = Text.clean(System.getProperty("user.name", "unknown"), 255);

    public StoredOperations(Store store, Connections connections, Runnable workChanged) {
        this.store = store;
        this.connections = connections;
        this.workChanged = workChanged;
    }

    @Override
    public List<FailedEvent> failed(String subscription, int limit) {
        between("limit", limit, 1, 1000);
        return on(
                subscription,
                (connection, id) -> store.failures().list(connection, id, limit).stream()
                        .<FailedEvent>map(failure -> new Failed(
                                subscription,
                                failure.event().position(),
                                ReceivedEvent.raw(failure.event(), failure.attempts()),
                                failure.attempts(),
                                failure.error(),
                                failure.failedAt()))
                        .toList());
    }

    @Override
    public boolean retry(FailedEvent event) {
        return change(event, (connection, id) -> store.failures().retry(connection, id, event.position(), actor));
    }

    @Override
    public boolean skip(FailedEvent event, String reason) {
        Names.label("reason", reason);
        return change(
                event, (connection, id) -> store.failures().skip(connection, id, event.position(), actor, reason));
    }

    private boolean change(FailedEvent event, Call<Boolean> call) {
        boolean changed = on(required("event", event).subscription(), call);
        workChanged.run();
        return changed;
    }

    private <T> T on(String subscription, Call<T> call) {
        Names.label("subscription name", subscription);
        try (Session session = connections.open()) {
            List<SubscriptionStore.Known> found =
                    store.subscriptions().find(session.connection(), List.of(subscription));
            if (found.isEmpty()) {
                throw new IllegalArgumentException("There is no subscription named " + Text.quote(subscription) + ".");
            }
            session.connection().rollback();
            return call.run(session.connection(), found.get(0).id());
        } catch (SQLException e) {
            throw new WaybillException("The operation failed: " + e.getMessage(), e);
        }
    }

    private interface Call<T> {
        T run(Connection connection, int subscription) throws SQLException;
    }

    private record Failed(
            String subscription, long position, Event<byte[]> event, int attempts, String error, Instant failedAt)
            implements FailedEvent {}
}
