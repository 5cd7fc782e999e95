package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Limits that hold for two nodes together. The sleeps are the calls' work. */
@Tag("slow")
@Tag("policy")
class SharedLimitsTest extends TenantContract {

    private final Map<String, AtomicInteger> running = new ConcurrentHashMap<>();
    private final Map<String, Integer> most = new ConcurrentHashMap<>();

    @Test
    void noMoreCallsRunAtOnceThanTheTotalAndEachTenantsLimitAllow() {
        ExternalListener listener = listener(event -> {
                    count("all", 1);
                    count(event.tenant(), 1);
                    Thread.sleep(60);
                    count(event.tenant(), -1);
                    count("all", -1);
                })
                .totalConcurrency(5)
                .tenantConcurrency(2);
        backlog(
                listener,
                Stream.of("a", "b", "c", "d")
                        .flatMap(tenant -> eventsOf(tenant, 12, 6).stream())
                        .toList());
        start(listener);
        start(listener);

        Wait.until(() -> given.size() == 48);
        assertThat(most.remove("all")).isEqualTo(5);
        assertThat(most.values()).contains(2).allMatch(calls -> calls <= 2);
        assertOnceInOrder();
    }

    @Test
    void theTotalRateHoldsHoweverManyNodesThereAre() {
        ExternalListener listener = listener(event -> {}).totalRateLimit(20, Duration.ofSeconds(1));
        Waybill waybill = start(listener);
        start(listener);
        long began = System.nanoTime();
        waybill.inTransaction(tx -> tx.publishAll(events(21, 21)));

        Wait.until(() -> given.size() == 21);
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void theTotalsHoldAcrossTenantsDatabases() {
        ExternalListener listener = listener(event -> {
                    count("all", 1);
                    Thread.sleep(event.id().equals("e0") ? 300 : 0);
                    count("all", -1);
                })
                .totalConcurrency(2)
                .totalRateLimit(20, Duration.ofSeconds(1));
        // Each database has one node that delivers, so only the node's own can keep the two in step.
        Waybill one = start(node().listener(listener));
        Waybill other = start(node().listener(listener));
        one.tenantDatabases().add("a", newPool());
        other.tenantDatabases().add("b", newPool());
        long began = System.nanoTime();
        Map.of("a", one, "b", other, "shares", one).forEach((tenant, waybill) -> {
            try (TenantContext.Scope scope = waybill.enterTenant(tenant)) {
                waybill.inTransaction(tx -> tx.publishAll(events(7, 7)));
            }
        });

        Wait.until(() -> given.size() == 21);
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(most.get("all")).isEqualTo(2);
    }

    @Test
    void aLostNodesShareOfTheTotalRunsOut() throws IOException, InterruptedException {
        CountDownLatch calling = new CountDownLatch(1);
        CountDownLatch goOn = new CountDownLatch(1);
        TcpProxy proxy = proxy();
        ExternalListener stuck = listener(event -> {
            calling.countDown();
            Wait.on(goOn);
        });
        Duration lease = Duration.ofSeconds(1);
        publish(start(node(through(proxy)).listener(stuck.totalConcurrency(1).lease(lease))), event("1"));
        Wait.on(calling);
        proxy.silence();

        publish(start(listener(event -> {}).totalConcurrency(1).lease(lease)), event("2"));
        Wait.until(() -> givenNames().contains("null/2"));
        goOn.countDown();
        proxy.restore();
        proxy.reset();
    }

    @Test
    void aTenantAtItsRateHoldsUpNoOtherAndItsBacklogStaysInTheLog() {
        ExternalListener listener = listener(event -> {}).tenantRateLimit(1, Duration.ofHours(1));
        Waybill waybill = start(listener);
        start(listener);
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("big", 600, 600)));
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("small", 1, 1)));
        waybill.inTransaction(tx -> tx.publishAll(events(3, 3)));
        Wait.until(() -> given.size() >= 5 && tenantsWithLanes().contains("big"));

        waybill.inTransaction(tx -> tx.publishAll(eventsOf("big", 1200, 600)));
        publish(waybill, event("last"));
        Wait.until(() -> given.size() >= 6);
        assertThat(givenNames())
                .containsExactlyInAnyOrder("big/e0", "small/e0", "null/e0", "null/e1", "null/e2", "null/last");
        assertThat(db.number("SELECT count(*) FROM waybill_pending")).isLessThan(1199);
    }

    private ExternalListener listener(Work work) {
        return (ExternalListener) subscription(Kind.EXTERNAL, work);
    }

    private DataSource newPool() {
        return closeLater(engine.server().newDatabase(engine.migrated)).pool(4);
    }

    private void count(String name, int more) {
        most.merge(
                name, running.computeIfAbsent(name, key -> new AtomicInteger()).addAndGet(more), Math::max);
    }
}
