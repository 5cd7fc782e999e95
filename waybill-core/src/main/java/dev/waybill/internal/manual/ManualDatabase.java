package dev.waybill.internal.manual;

import dev.waybill.Event;
import dev.waybill.TenantContext;
import dev.waybill.internal.deliver.external.ExternalWorkers;
import dev.waybill.internal.deliver.lane.DeliveryContext;
import dev.waybill.internal.sealing.Opened;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.ManualStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Registrar;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.testkit.ManualDelivery;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One database of a node under test: its own, or a tenant's. */
public final class ManualDatabase {

    final Sightings sightings;

    private final List<Subscription> subscriptions;
    private final boolean delivers;
    private final DeliveryContext context;
    private final ExternalWorkers.Context external;
    private final Store store;
    private final ManualStore manual;
    private final Tables tables;
    private @Nullable Deliveries deliveries;

    public ManualDatabase(
            List<Subscription> subscriptions,
            boolean delivers,
            DeliveryContext context,
            ExternalWorkers.Context external,
            Messages messages) {
        this.subscriptions = subscriptions;
        this.delivers = delivers;
        this.context = context;
        this.external = external;
        this.store = context.store();
        this.manual = store.manual();
        this.tables = new Tables(store, context.connections().borrowingWithin(this::leaveTenant), messages);
        this.sightings = new Sightings(
                tables, manual, context.publisher(), context.pipeline().home());
    }

    /** This database's part in one delivery. */
    final class Run {

        private final Instant retriesUpTo;
        private final long first = tables.sequence().head();
        private long head = first;
        private long delivered = -1;

        /** Of the retries, only those that were due by the given time run. */
        Run(Instant retriesUpTo) {
            this.retriesUpTo = retriesUpTo;
            holdRetries();
        }

        boolean hasWork() {
            head = tables.sequence().head();
            return head != delivered;
        }

        long followUps() {
            return head - first;
        }

        void deliver() {
            try (TenantContext.Scope none = leaveTenant()) {
                deliveries().runAll(tables, this::holdRetries);
                delivered = head;
            } catch (SQLException e) {
                throw tables.failure(e);
            }
        }

        void end() {
            tables.change(manual::releaseRetries);
            attend(deliveries().subscriptions().keySet());
        }

        private void holdRetries() {
            tables.change(connection -> manual.holdRetries(connection, retriesUpTo));
        }
    }

    void empty() {
        deliveries = null;
        tables.change(manual::empty);
    }

    void reset() {
        empty();
        Map<Integer, Subscription> registered =
                tables.read(connection -> new Registrar(store.subscriptions(), connection).register(subscriptions));
        // With more lanes, the order of events without a key would differ from run to run.
        tables.change(manual::mergeLanes);
        Map<Integer, Subscription> served = delivers ? registered : Map.of();
        attend(served.keySet());
        deliveries = new Deliveries(context, external, served);
    }

    boolean isInTest() {
        return deliveries != null;
    }

    Deliveries deliveries() {
        if (deliveries == null) {
            throw new IllegalStateException(
                    "No test is running. Deliver from a test, or from what runs before or after each test.");
        }
        return deliveries;
    }

    /** Makes all that waits due sooner, and returns the database's time. */
    Instant bringForward(Duration time) {
        deliveries().skipped(time, tables.sequence().head());
        tables.change(connection -> manual.bringForward(connection, time));
        return tables.read(store.subscriptions()::now);
    }

    <T> Event<T> open(StoredEvent event, Class<T> payloadClass) {
        return Opened.as(payloadClass, event, context.pipeline());
    }

    List<String> misfits(OldPayload payload) {
        return payload.misfits(subscriptions, context.pipeline());
    }

    Optional<Duration> nextScheduled() {
        return Optional.ofNullable(tables.sequence().scheduledIn());
    }

    Stream<ManualDelivery.Setback> setbacks() {
        return tables.read(manual::troubled).stream().map(StoredSetback::of);
    }

    Stream<String> latestTypes() {
        List<StoredEvent> log = tables.read(manual::log);
        return log.stream().skip(Math.max(0, log.size() - 10)).map(StoredEvent::type);
    }

    /** The test's thread may be in a tenant, which a worker's never is, and the data source may route by that. */
    private TenantContext.Scope leaveTenant() {
        return context.pipeline().tenancy().enter((String) null);
    }

    /** Or the status would say that no node serves them. */
    private void attend(Set<Integer> served) {
        tables.change(
                connection -> store.log().poll(connection, served, false, Duration.ofHours(1), LogStore.IDLE_WINDOW));
    }
}
