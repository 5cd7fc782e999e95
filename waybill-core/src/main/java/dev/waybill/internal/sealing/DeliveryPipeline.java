package dev.waybill.internal.sealing;

import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.KeyStoreDown;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.tenancy.HomeCheck;
import dev.waybill.internal.tenancy.Tenancy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What stands between a stored event and a subscription. */
public record DeliveryPipeline(
        Protection protection,
        Payloads payloads,
        Observers observers,
        Tenancy tenancy,
        @Nullable HomeCheck homeCheck) {

    /** A node in memory has none, and never asks. */
    public HomeCheck home() {
        return Objects.requireNonNull(homeCheck);
    }

    /**
     * Call it with events that were just read, on a connection that is idle and is left so. A sealed or erased value
     * where this node knows of no mark may come of another node's new one.
     */
    public void expect(Connection connection, Stream<StoredEvent> events) throws SQLException {
        if (events.anyMatch(event -> new Opening(protection, event).hasUnexpectedValue())) {
            protection.types.reload(connection);
            connection.rollback();
        }
    }

    /** Reads the subjects' keys that opening these events will take, in one go. The connection is idle, and is left so. */
    public void fetchKeys(Connection connection, Stream<StoredEvent> events) throws SQLException {
        KeyCache cache = protection.subjectKeys();
        try {
            if (cache != null) {
                cache.fetchFor(connection, events.map(StoredEvent::payload));
            }
        } catch (KeyStoreDown e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    /** Whether {@link #fetchKeys} would need no other database. */
    public boolean hasKeysAtHand() {
        KeyCache cache = protection.subjectKeys();
        return cache != null && cache.isBeside();
    }

    /** For one transaction of a listener, or one external call. */
    public Invocation invocationOf(Subscription subscription) {
        return new Invocation(this, subscription);
    }

    /** Why a listener could not be given an event, if it could not. It calls neither the listener nor an observer. */
    public Optional<String> misfit(Subscription listener, StoredEvent event, Keys.Held held) {
        return invocationOf(listener).misfit(event, held);
    }

    /** Why an event may not be relayed, if it may not. It stays sealed. */
    public Optional<String> problem(StoredEvent event) {
        return new Opening(protection, event).problemWhileSealed();
    }
}
