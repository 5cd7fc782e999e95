package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ordinary failures, of nearly every event or of a few, in each kind of subscription. */
@Tag("slow")
class WideFailureTest extends Contract {

    /** No retry comes by itself within a test. */
    private static final Retry SLOW = Retry.attempts(20).withDelays(Duration.ofHours(1), Duration.ofHours(1));

    private final AtomicInteger failures = new AtomicInteger();
    private final Set<String> delivered = ConcurrentHashMap.newKeySet();
    private Operations elsewhere;
    private volatile Predicate<Event<?>> fails = event -> !event.id().startsWith("good");

    @ParameterizedTest
    @EnumSource
    void whenAllFailsItBacksOffSaysSoAndRecoversByItself(Status.Kind kind) {
        Waybill waybill;
        try (LogCapture log = new LogCapture()) {
            waybill = start(subscriber(kind).retry(SLOW.withDelays(Duration.ofSeconds(10), Duration.ofHours(1))));
            waybill.inTransaction(tx -> tx.publishAll(events(40, 40)));
            Wait.until(() -> failures.get() >= 40 && status().retrying() == 40);

            assertThat(status().serviceDownSince()).isNotNull();
            assertThat(elsewhere.status().health().healthy()).isFalse();
            assertThat(waybill.health().problems()).singleElement().asString().contains("a bad deploy");
            assertThat(log.text().lines().filter(line -> line.contains("failed attempt")))
                    .hasSizeLessThan(20);
            assertThat(log.text()).containsOnlyOnce("Nearly everything fails");
        }
        // As after a long outage, in which the delays have grown.
        db.execute("UPDATE waybill_pending SET due_at = due_at + INTERVAL '1' HOUR WHERE outage_since IS NOT NULL");
        db.execute("UPDATE waybill_pending SET due_at = " + engine.sql.now() + " WHERE outage_since IS NULL");

        fails = event -> false;
        publish(waybill, event("good-1"), event("good-2"), event("good-3"));
        engine.sql.askForSurvey(db);

        Wait.until(() -> delivered.size() == 43);
        Wait.until(() -> waybill.operations().status().health().healthy());
        assertThat(waybill.health().problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"TRANSACTIONAL", "EXTERNAL"})
    void aBacklogThatFailsIsOnlyProbedAndTheProbesReachASoundEventBehindIt(Status.Kind kind) {
        Waybill waybill = start(subscriber(kind).retry(SLOW));
        List<NewEvent> backlog = new ArrayList<>(events(400, 400));
        backlog.add(event("good"));
        waybill.inTransaction(tx -> tx.publishAll(backlog));

        Wait.until(() -> delivered.contains("good"));
        assertThat(failures.get()).isLessThan(250);
    }

    @ParameterizedTest
    @EnumSource
    void oneBadTenantIsNoOutageAndSlowsNoOther(Status.Kind kind) {
        try (LogCapture log = new LogCapture()) {
            Waybill waybill = start(subscriber(kind).retry(SLOW));
            List<NewEvent> backlog = new ArrayList<>(TenantContract.eventsOf("broken", 40, 40));
            backlog.add(30, event("good").withTenant("sound"));
            waybill.inTransaction(tx -> tx.publishAll(backlog));

            Wait.until(() -> delivered.contains("good") && status().retrying() == 40);
            assertThat(log.text().contains("Nearly everything fails"))
                    .as("an outage")
                    .isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void oneBadKeyIsNoOutageHoweverManyEventsItHas(Status.Kind kind) {
        Waybill waybill = start(subscriber(kind).retry(SLOW).unordered());
        waybill.inTransaction(tx -> tx.publishAll(events(40, 1)));
        Wait.until(() -> status().retrying() == 40);

        assertThat(status().serviceDownSince()).isNull();
        assertThat(waybill.health().problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anEventThatKeepsFailingNeedsAPersonBeforeItIsFailed(Status.Kind kind) {
        Waybill waybill = start(subscriber(kind).retry(SLOW));
        publish(waybill, event("bad"));
        Wait.until(() -> status().retrying() == 1);
        assertThat(waybill.operations().status().health().problems()).isEmpty();

        db.execute("UPDATE waybill_pending SET attempts = 10");

        assertThat(waybill.operations().status().health().problems())
                .singleElement()
                .asString()
                .contains("keeps failing");
    }

    /** The status as the command or another node sees it. */
    private Status.Subscription status() {
        if (elsewhere == null) {
            elsewhere = Operations.open(db.pool(1));
        }
        return elsewhere.status().subscriptions().get(0);
    }

    private Subscriber<?> subscriber(Status.Kind kind) {
        return switch (kind) {
            case TRANSACTIONAL -> applying("s", (event, tx) -> handle(event));
            case EXTERNAL -> ExternalListener.named("s").on(TYPE, byte[].class, this::handle);
            case RELAY -> {
                MemoryBroker broker = new MemoryBroker();
                broker.answer = event -> {
                    try {
                        handle(event);
                        return Receipt.CONFIRMED;
                    } catch (IllegalStateException e) {
                        return new Receipt.Refused(e, false);
                    }
                };
                yield Relay.named("s").types(TYPE).to(broker);
            }
        };
    }

    private void handle(Event<?> event) {
        if (fails.test(event)) {
            failures.incrementAndGet();
            throw new IllegalStateException("a bad deploy");
        }
        delivered.add(event.id());
    }
}
