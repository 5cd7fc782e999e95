package dev.waybill.testkit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.TenantContext;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TenantsTest extends OnEachDatabase {

    private static final NewEvent ORDER = NewEvent.of(new Placed("A", 1)).withId("order-1");

    private final ThreadLocal<String> tenant = new ThreadLocal<>();

    @Test
    void assertionsTellTenantsApart() {
        start(builder());
        publish(ORDER.withTenant("a"));
        kit.forgetPublished();
        publish(ORDER.withTenant("zoë"), ORDER.withTenant("c").scheduledAfter(Duration.ofHours(1)));

        assertThat(kit.assertPublished(Placed.class).tenant()).isEqualTo("zoë");
        assertThat(kit.scheduled(Placed.class)).extracting(Event::tenant).containsExactly("c");
        assertThatThrownBy(() -> kit.assertPublished(Noted.class))
                .hasMessageContainingAll("order.placed tenant \"zoë\" key \"A\"", "order.placed tenant \"c\" key");
    }

    @Test
    void eachRunAndItsRepeatIsInTheEventsTenantAndNotTheTests() {
        start(builder()
                .tenantContext(TenantContext.of(tenant))
                .listener("ledger", Placed.class, (event, tx) -> {
                    apply(tx, "ledger " + tenant.get());
                    tx.publish(new Noted("booked"));
                })
                .externalListener("mail", Placed.class, event -> calls.add("mail " + tenant.get())));
        publish(ORDER.withTenant("a"), ORDER.withTenant("b"), ORDER);

        tenant.set("test");
        kit.repeatDeliveries().deliver();

        assertThat(tenant.get()).isEqualTo("test");
        assertThat(effects()).containsExactly("ledger a", "ledger b", "ledger null");
        assertThat(calls.stream().collect(groupingBy(call -> call, counting())))
                .containsOnlyKeys("ledger a", "ledger b", "ledger null", "mail a", "mail b", "mail null")
                .allSatisfy((call, times) -> assertThat(times).isEqualTo(2));
        assertThat(kit.published(Noted.class)).extracting(Event::tenant).containsExactly("a", "b", null);
    }

    @Test
    void aPausedTenantWaitsWithItsRetriesUntilItIsResumed() {
        start(builder()
                .listener("ledger", Placed.class, (event, tx) -> apply(tx, "ledger " + event.tenant()))
                .externalListener("mail", Placed.class, event -> calls.add("mail " + event.tenant()))
                .relay(relay(event -> {
                    calls.add("broker " + event.tenant());
                    return Receipt.CONFIRMED;
                }))
                .listener("notes", Noted.class, (event, tx) -> {
                    if (event.attempt() == 1) {
                        throw new IllegalStateException("Not yet.");
                    }
                    apply(tx, "notes " + event.tenant());
                }));
        publish(NewEvent.of(new Noted("n")).withTenant("a"));
        kit.allowFailures().deliver();
        calls.clear();

        // The second round may give another tenant the lanes of the first.
        for (List<String> round : List.of(List.of("a", "b"), List.of("b", "a"))) {
            String paused = round.get(0);
            String other = round.get(1);
            Operations own = kit.waybill().operations().forTenant(paused);
            own.pauseAll();
            publish(
                    ORDER.withId(paused).withTenant(paused),
                    ORDER.withId(paused).withTenant(other));
            kit.skipAhead(Duration.ofDays(1));
            assertThat(calls).containsExactlyInAnyOrder("ledger " + other, "mail " + other, "broker " + other);
            if (paused.equals("a")) {
                assertThatThrownBy(kit::assertNothingFailed).hasMessageContaining("paused): order.noted tenant \"a\"");
            }
            calls.clear();

            own.resumeAll();
            kit.deliver();
            assertThat(calls.stream().filter(call -> !call.startsWith("notes")))
                    .containsExactlyInAnyOrder("ledger " + paused, "mail " + paused, "broker " + paused);
            kit.skipAhead(Duration.ZERO);
            kit.assertNothingFailed();
            calls.clear();
        }
        assertThat(effects()).containsOnlyOnce("notes a");
    }
}
