package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.NewEvent;
import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.ServiceDown;
import dev.waybill.SetupException;
import dev.waybill.Upcaster;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testkit.Rig.Noted;
import dev.waybill.testkit.Rig.Placed;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The kit with no database at all. The core's {@code InMemoryTest} runs the contract on such a node. */
class InMemoryTest {

    private final List<String> calls = new ArrayList<>();
    private final WaybillBuilder builder = Waybill.builder(WaybillTestKit.noDatabase());
    private WaybillTestKit started;

    @EventType("sales.invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    @EventType(value = "order.priced", version = 2)
    record Priced(long grossCents) {}

    record Invoices(Waybill waybill) {

        void pay(String id, BigDecimal amount) {
            waybill.publish(new InvoicePaid(id, amount));
        }
    }

    @Nested
    class InTheManual {

        @RegisterExtension
        final WaybillExtension kit = WaybillExtension.inMemory();

        @Test
        void payingPublishesAnEvent() {
            new Invoices(kit.waybill()).pay("INV-1", BigDecimal.TEN);

            kit.assertPublished(new InvoicePaid("INV-1", BigDecimal.TEN));
        }

        @Test
        void anEventIsMadeFromItsPayload() {
            InvoicePaid paid = new InvoicePaid("INV-1", BigDecimal.TEN);
            Event<InvoicePaid> plain = TestEvents.of(paid);
            ExternalEvent<InvoicePaid> ofAcme = TestEvents.of(NewEvent.of(paid).withTenant("acme"), InvoicePaid.class);

            assertThat(List.of(plain.type(), plain.key(), plain.version(), plain.attempt(), plain.payload()))
                    .isEqualTo(List.of("sales.invoice.paid", "INV-1", 1L, 1, paid));
            assertThat(List.of(ofAcme.tenant(), ofAcme.key())).containsExactly("acme", "INV-1");
        }
    }

    @AfterEach
    void closeKit() {
        if (started != null) {
            started.close();
        }
    }

    @Test
    void aMadeUpEventHasWhatItWasGiven() {
        NewEvent given = NewEvent.of(new Priced(5)).withId("a").withKey("k").withHeader("h", "1");
        ExternalEvent<Priced> event = TestEvents.of(given, Priced.class, 7, 3);

        assertThat(List.of(event.id(), event.version(), event.attempt(), event.typeVersion()))
                .isEqualTo(List.of("a", 7L, 3, 2));
        assertThat(event.headers()).containsEntry("h", "1");
        assertThat(event.idempotencyKey())
                .isEqualTo(TestEvents.of(given, Priced.class).idempotencyKey())
                .isNotEqualTo(TestEvents.of(given.withId("b"), Priced.class).idempotencyKey());
        assertThat(TestEvents.of(NewEvent.json("a.b", "1"), byte[].class).payload())
                .containsExactly('1');
        assertThatIllegalArgumentException().isThrownBy(() -> TestEvents.of(given, Noted.class));
    }

    @Test
    void payloadsAreUpcastAndReadBack() {
        @EventType("order.lossy")
        record Lossy(Object value) {}
        WaybillTestKit kit = start(builder.upcaster("order.priced", 1, Upcaster.rename("cents", "grossCents"))
                .listener(
                        "l",
                        Priced.class,
                        (event, tx) -> calls.add(event.payload().toString())));

        publish(NewEvent.json("order.priced", "{\"cents\": 5}").withTypeVersion(1));
        kit.deliver();

        assertThat(calls).containsExactly("Priced[grossCents=5]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(new Lossy(new Noted("a"))))
                .withMessageContaining("would not arrive as it is published");
    }

    @Test
    void aFailedEventHoldsOnlyItsKeyUntilItIsRetriedOrSkipped() {
        AtomicBoolean mended = new AtomicBoolean();
        WaybillTestKit kit = start(builder.listener("books", Placed.class, (event, tx) -> {
            tx.publish(new Noted(event.key() + event.version()));
            if (event.payload().items() < 0) {
                throw new PermanentFailure("Never.");
            } else if (event.payload().items() == 0 && !mended.get()) {
                throw new IllegalStateException("Not yet.");
            }
        }));
        publish(new Placed("A", 0), new Placed("A", -1), new Placed("A", 1), new Placed("B", 1));

        assertThatThrownBy(kit::deliver).hasMessageContainingAll("books (failed attempt 1, retry in", "Not yet.");
        kit.allowFailures().skipAhead(Duration.ofDays(1));
        assertThat(kit.assertFailed("books").attempts()).isEqualTo(20);
        mended.set(true);
        kit.waybill().operations().retry(kit.assertFailed("books"));
        kit.deliver();
        assertThat(kit.assertFailed("books").event().version()).isEqualTo(2);
        kit.waybill().operations().skip(kit.assertFailed("books"), "It is wrong.");
        kit.deliver();

        assertThat(kit.published(Noted.class))
                .extracting(event -> event.payload().text())
                .containsExactly("B1", "A1", "A3");
        kit.assertNothingFailed();
    }

    @Test
    void aBatchHoldsAllThatWaitAndItsCulpritIsFoundAlone() {
        WaybillTestKit kit = start(builder.batchListener("batch", Noted.class, (events, tx) -> {
            calls.add(events.stream().map(event -> event.payload().text()).reduce("", String::concat));
            if (calls.get(calls.size() - 1).contains("x")) {
                throw new PermanentFailure("No.");
            }
        }));

        publish(new Noted("a"), new Noted("x"), new Noted("b"));
        kit.allowFailures().deliver();

        assertThat(calls).containsExactly("axb", "a", "x", "b");
        assertThat(kit.assertFailed("batch").attempts()).isEqualTo(1);
    }

    @Test
    void aBatchThatFailsOnlyAsABatchFailsTheTest() {
        WaybillTestKit kit = start(builder.batchListener("batch", Noted.class, (events, tx) -> {
            if (events.size() > 1) {
                throw new IllegalStateException("Too many.");
            }
        }));
        publish(new Noted("a"), new Noted("b"));

        assertThatThrownBy(kit::deliver).hasMessageContainingAll("A group of 2 events", "Too many.");
    }

    @Test
    void externalListenersKeepTheirPolicies() {
        WaybillTestKit kit = start(builder.listener(ExternalListener.named("payout")
                        .parkWhenUnsure()
                        .on(Placed.class, event -> {
                            calls.add("payout" + event.attempt());
                            throw event.attempt() == 1 ? new NoEffect("Declined.") : new IllegalStateException("Lost.");
                        }))
                .listener(ExternalListener.named("mail")
                        .expireAfter(Duration.ofDays(3))
                        .on(Placed.class, event -> {
                            throw new ServiceDown("No mail today.");
                        })));
        publish(new Placed("A", 1));

        kit.allowFailures().skipAhead(Duration.ofDays(2));
        assertThat(calls).containsExactly("payout1", "payout2");
        assertThatThrownBy(kit::assertNothingFailed).hasMessageContaining("mail (service down");
        kit.waybill().operations().skip(kit.assertFailed("payout"), "It was paid.");
        kit.skipAhead(Duration.ofDays(9));

        kit.assertNothingFailed();
    }

    @Test
    void followUpsAndScheduledEventsKeepTheirTenantAndComeOnceThoughRepeated() {
        WaybillTestKit kit = start(builder.listener("dunning", Placed.class, (event, tx) -> {
                    calls.add("dunning");
                    tx.publish(NewEvent.of(new Noted("pay")).scheduledAfter(Duration.ofDays(10)));
                })
                .externalListener("mail", Noted.class, event -> calls.add("mail " + event.tenant())));
        publish(NewEvent.of(new Placed("A", 1)).withTenant("acme"));

        kit.repeatDeliveries().skipAhead(Duration.ofDays(9));
        assertThat(kit.scheduled(Noted.class)).hasSize(1);
        kit.skipToScheduled();

        assertThat(calls).containsExactly("dunning", "dunning", "mail acme", "mail acme");
    }

    @Test
    void listenersThatNeverStopPublishingAreFound() {
        WaybillTestKit kit = start(builder.listener("echo", Noted.class, (event, tx) -> tx.publish(event.payload())));
        publish(new Noted("again"));

        assertThatIllegalStateException().isThrownBy(kit::deliver).withMessageContaining("lately order.noted");
    }

    @Test
    void relaysSendNothingAndWhatNeedsADatabaseSaysSo() {
        WaybillTestKit kit = start(builder.relay(Rig.relay(event -> {
            throw new AssertionError("It reached the broker.");
        })));
        Waybill waybill = kit.waybill();
        publish(new Noted("a"));
        kit.deliver();

        assertThatThrownBy(waybill.operations()::status)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageStartingWith("Operations.status() needs Waybill's tables");
        assertThatThrownBy(() -> waybill.inTransaction(tx -> waybill.guards().claim(tx.connection(), "a", "b", "c")))
                .hasMessageStartingWith("Guards.claim() needs");
        assertThatThrownBy(() -> waybill.inTransaction(tx -> tx.connection().createStatement()))
                .hasMessageContaining("This test has no database");
        assertThatThrownBy(() -> WaybillTestKit.startInMemory(builder.tenantDatabase("a", WaybillTestKit.noDatabase())))
                .isInstanceOf(SetupException.class);
    }

    private WaybillTestKit start(WaybillBuilder node) {
        started = WaybillTestKit.startInMemory(node);
        return started;
    }

    private void publish(Object... events) {
        started.waybill().publishAll(List.of(events));
    }
}
