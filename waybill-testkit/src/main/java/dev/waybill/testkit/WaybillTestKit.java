package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Occurrence;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import javax.sql.DataSource;

/**
 * A node that delivers only when the test says so, on the test's thread, through the same engine as in production. Get
 * one from {@link WaybillExtension}, {@link AutoConfigureWaybillTestKit} or {@link #start}.
 *
 * <p><b>It empties Waybill's tables before and after each test</b>, so give it a database that is only for tests. It
 * refuses to start on tables that an application has used.
 *
 * <p>If a listener or a relay fails, the method that delivered throws an {@link AssertionError} with its error, unless
 * the test has called {@link #allowFailures}.
 */
public sealed class WaybillTestKit implements AutoCloseable permits WaybillExtension {

    final Harness harness;

    WaybillTestKit(Harness harness) {
        this.harness = harness;
    }

    /** Starts a node for one test, in any test framework. Close the kit when the test ends. */
    public static WaybillTestKit start(WaybillBuilder builder) {
        return start(builder, false);
    }

    /**
     * Like {@link #start}, for a node that keeps its events in memory and has no tables. The builder's data source serves
     * only the application's own SQL, and may be H2's or {@link #noDatabase}.
     */
    public static WaybillTestKit startInMemory(WaybillBuilder builder) {
        return start(builder, true);
    }

    /** For the builder of an in-memory node, in a test that runs no SQL. It refuses every call. */
    public static DataSource noDatabase() {
        Object identity = new Object();
        return (DataSource) Proxy.newProxyInstance(
                WaybillTestKit.class.getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, given) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.getName().equals("equals") ? proxy == given[0] : method.invoke(identity);
                    }
                    throw new IllegalStateException("This test has no database. To run SQL, give the builder a"
                            + " DataSource in place of noDatabase(). H2's will do for a node in memory.");
                });
    }

    private static WaybillTestKit start(WaybillBuilder builder, boolean inMemory) {
        WaybillTestKit kit = new WaybillTestKit(new Harness());
        kit.harness.start(builder, inMemory);
        return kit;
    }

    /** The node, to publish with and to hand to the code under test. */
    public final Waybill waybill() {
        return harness.waybill();
    }

    /**
     * Delivers every committed event that is due, and the events that its listeners publish, and returns when none is
     * left. It runs no retry: those wait for a skip, however short their delay.
     */
    public final void deliver() {
        harness.test().timeline().deliver();
    }

    /**
     * Delivers as if this much time passed: retries and scheduled events run in the order in which they fall due, and
     * so do those that they lead to. No clock moves, neither the database's nor the application's.
     */
    public final void skipAhead(Duration time) {
        harness.test().timeline().skipAhead(requireNonNull(time, "time"));
    }

    /** Delivers, and then skips just far enough to run once each retry that is waiting. It fails if none is. */
    public final void skipToRetries() {
        harness.test().timeline().skipToRetries();
    }

    /** Delivers, and then skips ahead to the next scheduled event. It fails if there is none. */
    public final void skipToScheduled() {
        harness.test().timeline().skipToScheduled();
    }

    /**
     * Skips ahead to a schedule's next occurrence, publishes it and delivers. Nothing else publishes one under the kit, not
     * even a skip past its time, so that no test depends on the hour at which it runs.
     */
    public final Occurrence skipToOccurrence(String schedule) {
        return harness.test().timeline().skipToOccurrence(requireNonNull(schedule, "schedule"), waybill());
    }

    /** Lets listeners and relays fail for the rest of this test. */
    public final WaybillTestKit allowFailures() {
        harness.test().timeline().allowFailures();
        return this;
    }

    /**
     * For the rest of this test, delivers each event twice, as a crash at the worst moment would.
     *
     * <ul>
     *   <li>A transactional listener runs, is rolled back, and runs again. Its claim never lets it commit twice, so
     *       whatever has happened twice was done outside its transaction.
     *   <li>An external listener is called again, with the same id and idempotency key. With {@code askFirst} its
     *       lookup is asked in between, and with {@code parkWhenUnsure} there is no second call.
     *   <li>A relay sends again.
     * </ul>
     */
    public final WaybillTestKit repeatDeliveries() {
        harness.test().timeline().repeatDeliveries();
        return this;
    }

    /** All that this test and its listeners have published, in order and as stored. An inbox's events are left out. */
    public final List<Event<byte[]>> published() {
        return published("*", byte[].class);
    }

    /** The published events of the type that this class names. */
    public final <T> List<Event<T>> published(Class<T> payloadClass) {
        return harness.test().events().published(payloadClass);
    }

    /** The published events that match a type or a pattern, read as this class. {@code String} gives their text. */
    public final <T> List<Event<T>> published(String pattern, Class<T> payloadClass) {
        return harness.test().events().published(pattern, payloadClass);
    }

    /** The events of this class's type that are not due yet, soonest first. Their time is when they will be. */
    public final <T> List<Event<T>> scheduled(Class<T> payloadClass) {
        return harness.test().events().scheduled(payloadClass);
    }

    /** Leaves what has been published so far out of the lists and assertions, as after a set-up. It is still delivered. */
    public final void forgetPublished() {
        harness.test().events().forget();
    }

    /** Asserts that exactly one published event has a payload equal to this, and returns it. */
    public final <T> Event<T> assertPublished(T payload) {
        return harness.test().events().assertOneEqualTo(requireNonNull(payload, "payload"));
    }

    /** Asserts that exactly one event of this class's type was published, and returns it. */
    public final <T> Event<T> assertPublished(Class<T> payloadClass) {
        return harness.test().events().assertOne(payloadClass, payload -> true, "");
    }

    /** Asserts that exactly one published event of this class's type meets the condition, and returns it. */
    public final <T> Event<T> assertPublished(Class<T> payloadClass, Predicate<? super T> condition) {
        requireNonNull(condition, "condition");
        return harness.test().events().assertOne(payloadClass, condition, " that meets the condition");
    }

    public final void assertNotPublished(Class<?> payloadClass) {
        harness.test().events().assertNoneOf(payloadClass);
    }

    public final void assertNothingPublished() {
        harness.test().events().assertNone();
    }

    /** Asserts that no event is FAILED, and that none waits for a retry. */
    public final void assertNothingFailed() {
        Setbacks.assertNone(harness.test().controls().setbacks(), "");
    }

    /** Asserts that exactly one event is FAILED for this listener or relay, and returns it. */
    public final FailedEvent assertFailed(String subscription) {
        return Setbacks.assertOneFailed(waybill(), harness.test().controls(), subscription);
    }

    /**
     * Asserts that each payload in a folder can be read by today's classes, through their schemas and upcasters. A
     * payload is a file {@code <type>.json}, or any file in a folder {@code <type>}. For a version other than 1, the
     * name is {@code <type>@<version>}. No listener is called.
     */
    public final void assertReadable(Path folder) {
        OldPayloads.assertReadable(
                requireNonNull(folder, "folder"), harness.test().controls());
    }

    /** Ends the test and stops the node. JUnit's extension and Spring do this for the kits that they made. */
    @Override
    public final void close() {
        harness.close();
    }
}
