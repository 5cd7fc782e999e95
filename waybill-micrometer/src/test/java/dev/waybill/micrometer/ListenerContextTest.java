package dev.waybill.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spi.Observer;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class ListenerContextTest extends Rig {

    private static final Logger log = LoggerFactory.getLogger("app");
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @AfterEach
    void clearTheThread() {
        TENANT.remove();
        MDC.clear();
    }

    @Test
    void aListenersLogLinesNameTheEventAndNoneHasThePayload() {
        try (LogCapture lines = new LogCapture()) {
            waybill = node().observer(ListenerContext.logFields())
                    .listener("ledger", TYPE, (event, tx) -> log.info("posted"))
                    .listener(ExternalListener.named("mail").on(TYPE, byte[].class, event -> {
                        log.info("sending");
                        throw new IllegalStateException("refused");
                    }))
                    .start();

            publish(event("e-1"), event("e-2\nERROR \u001b[31m"));

            Wait.until(() -> waybill.operations().failed(Failures.all()).size() == 2);
            Wait.untilAsserted(() -> assertThat(lines.text())
                    .contains("INFO [ledger invoice.paid e-1] app: posted")
                    .contains("INFO [mail invoice.paid e-1] app: sending")
                    .contains("INFO [ledger invoice.paid e-2\uFFFDERROR \uFFFD[31m] app: posted")
                    .doesNotContain("DE02120300000000202051"));
        }
    }

    @Test
    void aTenantAndAnMdcEntryFollowTheirOwnEventsOnly() {
        waybill = node().observer(ListenerContext.carry("tenant", TENANT))
                .observer(ListenerContext.carryMdc("requestId"))
                .listener("ledger", TYPE, (event, tx) -> {
                    see(event.id());
                    tx.publish(NewEvent.json("invoice.booked", "{}").withId(event.id() + "+"));
                })
                .listener(ExternalListener.named("mail").on("invoice.booked", byte[].class, event -> see(event.id())))
                .start();

        TENANT.set("Müller & Söhne");
        MDC.put("requestId", "r-7");
        publish(event("a").withKey("k"), event("own").withKey("k").withHeader("tenant", "other"));
        clearTheThread();
        publish(event("none").withKey("k"));

        Wait.untilAsserted(() -> assertThat(seen)
                .containsExactlyInAnyOrder(
                        "a Müller & Söhne r-7",
                        "a+ Müller & Söhne r-7",
                        "own other r-7",
                        "own+ other r-7",
                        "none null null",
                        "none+ null null"));
    }

    @Test
    void aListenerIsNotCalledWhenItsContextIsRefused() {
        waybill = node().observer(ListenerContext.carry("tenant", TENANT::get, tenant -> {
                    if ("gone".equals(tenant)) {
                        throw new IllegalStateException("no such tenant");
                    }
                }))
                .listener("ledger", TYPE, (event, tx) -> see(event.id()))
                .start();

        publish(event("e").withHeader("tenant", "gone"));

        Wait.untilAsserted(() -> assertThat(waybill.operations().failed(Failures.all()))
                .singleElement()
                .satisfies(failed -> assertThat(failed.error()).contains("no such tenant")));
        assertThat(seen).isEmpty();
    }

    @Test
    void aCarriedValueCutsBatchesAndIsThereWhenTheirConnectionIsBorrowed() {
        DataSource pool = db.pool(10);
        ThreadLocal<String> borrowedFor = new ThreadLocal<>();
        DataSource routing = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    borrowedFor.set(TENANT.get());
                    return method.invoke(pool, arguments);
                });
        waybill = Waybill.builder(routing)
                .observer(ListenerContext.carry("tenant", TENANT))
                .listener(Listener.named("report").onBatch(TYPE, byte[].class, (events, tx) -> {
                    for (Event<byte[]> event : events) {
                        seen.add(event.headers().get("tenant") + " " + TENANT.get() + " " + borrowedFor.get());
                    }
                }))
                .start();

        // Batches double from one event, and runs of three fit none of their sizes.
        publish(IntStream.range(0, 12)
                .mapToObj(n -> event("e" + n).withKey("k").withHeader("tenant", n / 3 % 2 == 0 ? "a" : "b"))
                .toArray(NewEvent[]::new));

        Wait.until(() -> seen.size() == 12);
        assertThat(seen).containsOnly("a a a", "b b b");
    }

    @Test
    void aBatchGetsWhatItsEventsShareAndTheThreadGetsItsOwnBack() {
        waybill = node().start();
        publish(
                event("1").withTenant("zoë").withHeaders(Map.of("tenant", "a", "requestId", "r")),
                event("2").withTenant("zoë").withHeaders(Map.of("tenant", "a", "requestId", "r")),
                event("3").withHeader("requestId", "other"));
        Observer tenants = ListenerContext.carry("tenant", TENANT);
        Observer requests = ListenerContext.carryMdc("requestId");
        TENANT.set("mine");
        MDC.put("waybill.event.id", "outer");

        try (Observer.Scope tenant = tenants.entering(batch(1, 2).get(0));
                Observer.Scope request = requests.calling("report", batch(1, 2));
                Observer.Scope fields = ListenerContext.logFields().calling("report", batch(1, 2))) {
            assertThat(TENANT.get()).isEqualTo("a");
            assertThat(MDC.getCopyOfContextMap())
                    .isEqualTo(Map.of(
                            "waybill.subscription", "report",
                            "waybill.event.type", TYPE,
                            "waybill.tenant", "zoë",
                            "requestId", "r"));
        }
        try (Observer.Scope tenant = tenants.entering(batch(3, 3).get(0));
                Observer.Scope request = requests.calling("report", batch(1, 3))) {
            assertThat(TENANT.get()).isNull();
            assertThat(MDC.get("requestId")).isNull();
        }

        assertThat(TENANT.get()).isEqualTo("mine");
        assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("waybill.event.id", "outer"));
    }

    @Test
    void aNameThatNoHeaderCanHaveIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ListenerContext.carryMdc("request id"))
                .withMessageContaining("\"request id\" cannot be carried");
    }

    private void see(String id) {
        seen.add(id + " " + TENANT.get() + " " + MDC.get("requestId"));
    }
}
