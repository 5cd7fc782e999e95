package dev.waybill.internal.manual;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Event;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The controls of a node under test. They work on its own database first, and then on each tenant's. */
public final class ManualNode implements ManualDelivery.Controls {

    private static final Duration CENTURY = Duration.ofDays(36_500);

    /** Follow-ups of follow-ups, in one delivery. Past either limit they are taken to have no end. */
    private static final int MAX_GENERATIONS = 200;

    private static final int MAX_FOLLOW_UPS = 100_000;

    private final EventTypes types;
    private final ManualDatabase own;
    private final Supplier<Stream<ManualDatabase>> ofTenants;
    private boolean repeats;
    private boolean delivering;

    public ManualNode(EventTypes types, ManualDatabase own, Supplier<Stream<ManualDatabase>> ofTenants) {
        this.types = types;
        this.own = own;
        this.ofTenants = ofTenants;
    }

    /** A tenant's database that is added during a test begins as the others did. */
    public void added(ManualDatabase database) {
        if (own.isInTest()) {
            database.reset();
            if (repeats) {
                database.deliveries().repeat();
            }
        }
    }

    @Override
    public void empty() {
        databases().forEach(ManualDatabase::empty);
    }

    @Override
    public void reset() {
        repeats = false;
        databases().forEach(ManualDatabase::reset);
    }

    @Override
    public void repeatDeliveries() {
        databases().forEach(database -> database.deliveries().repeat());
        repeats = true;
    }

    @Override
    public void deliver() {
        requireReady();
        run(Map.of());
    }

    @Override
    public void skip(Duration time) {
        between("time to skip", time, Duration.ZERO, CENTURY);
        requireReady();
        // All before any listener runs, since that may schedule an event in another database.
        Map<ManualDatabase, Instant> times = new HashMap<>();
        databases().forEach(database -> times.put(database, database.bringForward(time)));
        run(times);
    }

    @Override
    public String typeOf(Class<?> payloadClass) {
        return types.typeOf(required("payload class", payloadClass));
    }

    @Override
    public <T> List<Event<T>> published(String pattern, Class<T> payloadClass) {
        return decode(Sightings::published, pattern, payloadClass).toList();
    }

    @Override
    public <T> List<Event<T>> scheduled(String pattern, Class<T> payloadClass) {
        return decode(Sightings::scheduled, pattern, payloadClass)
                .sorted(Comparator.comparing(Event::time))
                .toList();
    }

    @Override
    public List<String> misfits(String type, int version, byte[] payload) {
        return own.misfits(OldPayload.of(type, version, payload));
    }

    @Override
    public Optional<Duration> nextScheduled() {
        return databases().stream()
                .flatMap(database -> database.nextScheduled().stream())
                .min(Comparator.naturalOrder());
    }

    @Override
    public List<ManualDelivery.Setback> setbacks() {
        return databases().stream().flatMap(ManualDatabase::setbacks).toList();
    }

    @Override
    public List<ManualDelivery.FailedGroup> takeFailedGroups() {
        return databases().stream()
                .flatMap(database -> database.deliveries().takeFailedGroups().stream())
                .toList();
    }

    private List<ManualDatabase> databases() {
        return Stream.concat(Stream.of(own), ofTenants.get()).toList();
    }

    /** A database runs the retries that were due by its time, and none if it has no time. */
    private void run(Map<ManualDatabase, Instant> times) {
        Map<ManualDatabase, ManualDatabase.Run> runs = new HashMap<>();
        Function<ManualDatabase, ManualDatabase.Run> begin =
                database -> database.new Run(times.getOrDefault(database, Instant.EPOCH));
        delivering = true;
        try {
            for (int generation = 0; ; generation++) {
                List<ManualDatabase.Run> withWork = databases().stream()
                        .map(database -> runs.computeIfAbsent(database, begin))
                        .filter(ManualDatabase.Run::hasWork)
                        .toList();
                if (withWork.isEmpty()) {
                    return;
                }
                long followUps = runs.values().stream()
                        .mapToLong(ManualDatabase.Run::followUps)
                        .sum();
                requireEnd(generation, followUps, () -> databases().stream().flatMap(ManualDatabase::latestTypes));
                for (ManualDatabase.Run run : withWork) {
                    // A listener may have removed a tenant's database.
                    if (databases().stream().map(runs::get).anyMatch(run::equals)) {
                        run.deliver();
                    }
                }
            }
        } finally {
            delivering = false;
            runs.forEach(this::end);
        }
    }

    private void end(ManualDatabase database, ManualDatabase.Run run) {
        try {
            run.end();
        } catch (WaybillException e) {
            // The pool of one that was removed may be closed.
            if (databases().contains(database)) {
                throw e;
            }
        }
    }

    private void requireReady() {
        requireReady(delivering, !delivering && own.sightings.transaction() != null);
        own.deliveries();
    }

    public static void requireReady(boolean delivering, boolean inTransaction) {
        if (delivering) {
            throw new IllegalStateException("A delivery is under way. A listener cannot start another.");
        }
        if (inTransaction) {
            throw new IllegalStateException("Cannot deliver inside the test's transaction: listeners get only what is"
                    + " committed. Take @Transactional off this test, or commit first with"
                    + " TestTransaction.flagForCommit() and TestTransaction.end(). What was published can be"
                    + " asserted without committing.");
        }
    }

    /** Throws once the follow-up events of one delivery seem to have no end. */
    public static void requireEnd(int generations, long events, Supplier<Stream<String>> latestTypes) {
        if (generations == MAX_GENERATIONS || events > MAX_FOLLOW_UPS) {
            List<String> latest = latestTypes.get().distinct().limit(10).toList();
            throw new IllegalStateException("The listeners do not stop publishing: " + events + " follow-up events in "
                    + generations + " generations, lately " + String.join(", ", latest)
                    + ". Does one publish a type that leads back to itself?");
        }
    }

    private <T> Stream<Event<T>> decode(
            Function<Sightings, List<StoredEvent>> events, String pattern, Class<T> payloadClass) {
        TypePattern wanted = TypePattern.parse(pattern);
        required("payload class", payloadClass);
        return databases().stream()
                .flatMap(database -> events.apply(database.sightings).stream()
                        .filter(event -> wanted.matches(event.type()))
                        .map(event -> database.open(event, payloadClass)));
    }
}
