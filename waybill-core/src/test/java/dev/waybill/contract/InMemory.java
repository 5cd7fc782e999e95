package dev.waybill.contract;

import dev.waybill.Event;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps a test's node in memory. Its listeners still write their effects to the test's database. */
final class InMemory implements ManualDelivery.InMemory {

    private Controls controls;

    @Override
    public void approve(UsedTables tables) {
        throw new AssertionError("A node in memory has looked at tables.");
    }

    @Override
    public void attach(Controls attached) {
        controls = attached;
        controls.reset();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    /** Does what a real node would have done by now. */
    void catchUp() {
        controls.skip(Duration.ZERO);
    }

    long logged() {
        return controls.published("*", byte[].class).size();
    }

    List<String> scheduled() {
        return controls.scheduled("*", byte[].class).stream()
                .map(Event::id)
                .sorted()
                .toList();
    }

    List<String> pending() {
        return controls.setbacks().stream()
                .map(each -> each.event().id() + (each.dueIn() == null ? " failed " : " due ") + each.attempts())
                .toList();
    }
}
