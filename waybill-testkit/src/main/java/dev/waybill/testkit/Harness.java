package dev.waybill.testkit;

import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.WaybillException;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.internal.testkit.ManualDelivery.Controls;
import dev.waybill.internal.testkit.ManualDelivery.Recurring;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ties a kit to its node, and to the test that is running. */
final class Harness {

    /** All that one test has, so that none of it reaches the next. */
    record Test(Controls controls, Timeline timeline, Events events) {}

    private volatile @Nullable Supplier<Waybill> node;
    private volatile @Nullable Controls controls;
    private volatile List<? extends Recurring> schedules = List.of();
    private volatile @Nullable Test test;
    private @Nullable Waybill owned;

    /** For a node that this starts and stops. */
    Harness() {}

    /** For a node that a container starts and stops. */
    Harness(Supplier<Waybill> node) {
        this.node = node;
    }

    /** What the node's builder is given. */
    ManualDelivery delivery(boolean inMemory) {
        return inMemory ? new WithoutTables() : new OnTables();
    }

    boolean hasNode() {
        return controls != null;
    }

    void start(WaybillBuilder builder, boolean inMemory) {
        if (owned != null) {
            throw new IllegalStateException(
                    "This kit is still in use by another test. Tests that share Waybill's tables must run one at a time.");
        }
        Waybill started = Objects.requireNonNull(builder, "builder")
                .manualDelivery(delivery(inMemory))
                .start();
        owned = started;
        node = () -> started;
        try {
            beginTest();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    void beginTest() {
        Controls current = controls;
        if (current == null) {
            throw new IllegalStateException("No Waybill node has started with the test kit. The application context"
                    + " needs waybill-spring-boot-starter's auto-configuration and a DataSource, and waybill.enabled"
                    + " must not be false, nor the Waybill bean a mock. A test slice gets it with"
                    + " @ImportAutoConfiguration(WaybillAutoConfiguration.class).");
        }
        current.reset();
        test = new Test(current, new Timeline(current, schedules), new Events(current));
    }

    /** Events left behind would be delivered by the next node to start, or would keep it from starting. */
    void endTest() {
        Test ended = test;
        test = null;
        try {
            if (ended != null) {
                ended.controls().empty();
            }
        } catch (WaybillException e) {
            // The test may have closed its pool or dropped its database, which is no reason to fail it.
            System.getLogger(WaybillTestKit.class.getName())
                    .log(Level.INFO, "Waybill's tables were not emptied after the test. " + e.getMessage());
        }
    }

    void close() {
        Waybill started = owned;
        try {
            endTest();
        } finally {
            if (started != null) {
                owned = null;
                node = null;
                started.close();
            }
        }
    }

    Waybill waybill() {
        return running(node).get();
    }

    Test test() {
        return running(test);
    }

    private static <T> T running(@Nullable T part) {
        if (part == null) {
            throw new IllegalStateException("No test is running with this kit. Use it in a test, or in what runs before"
                    + " or after each one. A WaybillExtension must be in a field marked @RegisterExtension.");
        }
        return part;
    }

    private class OnTables implements ManualDelivery {

        @Override
        public void approve(UsedTables tables) {
            Disposable.require(tables);
        }

        @Override
        public void attach(Controls attached) {
            controls = attached;
        }

        @Override
        public void attach(List<? extends Recurring> attached) {
            schedules = attached;
        }
    }

    private final class WithoutTables extends OnTables implements ManualDelivery.InMemory {

        @Override
        public Instant now() {
            return Instant.now();
        }
    }
}
