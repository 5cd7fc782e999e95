package dev.waybill.internal.manual;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Event;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.deliver.external.ExternalWorkers;
import dev.waybill.internal.deliver.lane.DeliveryContext;
import dev.waybill.internal.event.EventTypes;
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
import org.jspecify.annotations.Nullable;

/** The controls of a node under test. */
public final class ManualNode implements ManualDelivery.Controls {

    private static final Duration CENTURY = Duration.ofDays(36_500);

    /** Follow-ups of follow-ups, in one delivery. Past either limit they are taken to have no end. */
    private static final int MAX_GENERATIONS = 200;

    private static final int MAX_FOLLOW_UPS = 100_000;

    /**
     * What the node was given.
     *
     * @param delivers false if it only publishes
     */
    public record Setup(List<Subscription> subscriptions, boolean delivers, EventTypes types) {}

    private final Setup setup;
    private final DeliveryContext context;
    private final ExternalWorkers.Context external;
    private final Store store;
    private final ManualStore manual;
    private final Tables tables;
    private final Sightings sightings;
    private @Nullable Deliveries deliveries;
    private boolean delivering;

    public ManualNode(Setup setup, DeliveryContext context, ExternalWorkers.Context external, Messages messages) {
        this.setup = setup;
        this.context = context;
        this.external = external;
        this.store = context.store();
        this.manual = store.manual();
        this.tables = new Tables(store, context.connections(), messages);
        this.sightings = new Sightings(tables, manual, context.publisher());
    }

    @Override
    public void empty() {
        deliveries = null;
        tables.change(manual::empty);
    }

    @Override
    public void reset() {
        empty();
        Map<Integer, Subscription> registered = tables.read(
                connection -> new Registrar(store.subscriptions(), connection).register(setup.subscriptions()));
        // With more lanes, the order of events without a key would differ from run to run.
        tables.change(manual::mergeLanes);
        Map<Integer, Subscription> served = setup.delivers() ? registered : Map.of();
        attend(served.keySet());
        deliveries = new Deliveries(context, external, served);
    }

    @Override
    public void repeatDeliveries() {
        current().repeat();
    }

    @Override
    public void deliver() {
        run(ready(), Instant.EPOCH);
    }

    @Override
    public void skip(Duration time) {
        between("time to skip", time, Duration.ZERO, CENTURY);
        Deliveries current = ready();
        current.skipped(time, tables.sequence().head());
        tables.change(connection -> manual.bringForward(connection, time));
        run(current, tables.read(store.subscriptions()::now));
    }

    @Override
    public String typeOf(Class<?> payloadClass) {
        return setup.types().typeOf(required("payload class", payloadClass));
    }

    @Override
    public <T> List<Event<T>> published(String pattern, Class<T> payloadClass) {
        return decode(sightings.published(), pattern, payloadClass);
    }

    @Override
    public <T> List<Event<T>> scheduled(String pattern, Class<T> payloadClass) {
        return decode(sightings.scheduled(), pattern, payloadClass);
    }

    @Override
    public List<String> misfits(String type, int version, byte[] payload) {
        return OldPayload.of(type, version, payload).misfits(setup.subscriptions(), context.pipeline());
    }

    @Override
    public Optional<Duration> nextScheduled() {
        return Optional.ofNullable(tables.sequence().scheduledIn());
    }

    @Override
    public List<ManualDelivery.Setback> setbacks() {
        return tables.read(manual::troubled).stream().map(StoredSetback::of).toList();
    }

    @Override
    public List<ManualDelivery.FailedGroup> takeFailedGroups() {
        return current().takeFailedGroups();
    }

    /** Of the retries, only those that were due by the given time run. */
    private void run(Deliveries current, Instant retriesUpTo) {
        Runnable hold = () -> tables.change(connection -> manual.holdRetries(connection, retriesUpTo));
        delivering = true;
        try {
            hold.run();
            long first = tables.sequence().head();
            long delivered = -1;
            for (long head = first, generation = 0;
                    head != delivered;
                    head = tables.sequence().head()) {
                if (++generation > MAX_GENERATIONS || head - first > MAX_FOLLOW_UPS) {
                    throw endless(generation - 1, head - first);
                }
                current.runAll(tables, hold);
                delivered = head;
            }
            attend(current.subscriptions().keySet());
        } catch (SQLException e) {
            throw tables.failure(e);
        } finally {
            delivering = false;
            tables.change(manual::releaseRetries);
        }
    }

    /** Or the status would say that no node serves them. */
    private void attend(Set<Integer> subscriptions) {
        tables.change(connection ->
                store.log().poll(connection, subscriptions, false, Duration.ofHours(1), LogStore.IDLE_WINDOW));
    }

    private Deliveries ready() {
        if (delivering) {
            throw new IllegalStateException("A delivery is under way. A listener cannot start another.");
        }
        if (sightings.transaction() != null) {
            throw new IllegalStateException("Cannot deliver inside the test's transaction: listeners get only what is"
                    + " committed. Take @Transactional off this test, or commit first with"
                    + " TestTransaction.flagForCommit() and TestTransaction.end(). What was published can be"
                    + " asserted without committing.");
        }
        return current();
    }

    private Deliveries current() {
        if (deliveries == null) {
            throw new IllegalStateException(
                    "No test is running. Deliver from a test, or from what runs before or after each test.");
        }
        return deliveries;
    }

    private IllegalStateException endless(long generations, long events) {
        List<StoredEvent> log = tables.read(manual::log);
        List<String> types = log.subList(Math.max(0, log.size() - 10), log.size()).stream()
                .map(StoredEvent::type)
                .distinct()
                .toList();
        return new IllegalStateException("The listeners do not stop publishing: " + events + " follow-up events in "
                + generations + " generations, lately " + String.join(", ", types)
                + ". Does one publish a type that leads back to itself?");
    }

    private <T> List<Event<T>> decode(List<StoredEvent> events, String pattern, Class<T> payloadClass) {
        TypePattern wanted = TypePattern.parse(pattern);
        required("payload class", payloadClass);
        return events.stream()
                .filter(event -> wanted.matches(event.type()))
                .map(event -> Opened.as(payloadClass, event, context.pipeline()))
                .toList();
    }
}
