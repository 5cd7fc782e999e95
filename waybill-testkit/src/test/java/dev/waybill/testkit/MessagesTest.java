package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a failing test says. None of it depends on the database. */
class MessagesTest extends Rig {

    @EventType("order.priced")
    record Priced(String order, BigDecimal amount) {}

    @EventType("order.plain")
    static final class Plain {
        public int n = 1;
    }

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void aNearMissNamesTheFieldsThatDiffer() {
        start(builder());
        publish(new Priced("B", BigDecimal.ONE), new Priced("A", new BigDecimal("10.0")), new Placed("A", 1));

        assertThatThrownBy(() -> kit.assertPublished(new Priced("A", new BigDecimal("10.00"))))
                .isInstanceOf(AssertionError.class)
                .hasMessage("""
                        Expected one order.priced event equal to Priced[order=A, amount=10.00], but found none.
                        In the nearest, amount is 10.0, not 10.00.
                        Published:
                          order.priced {"order":"B","amount":1}
                          order.priced {"order":"A","amount":10.0}
                          order.placed key "A" {"order":"A","items":1}""");
    }

    @Test
    void aClassWithoutEqualsIsPointedOut() {
        start(builder());
        publish(new Plain());

        assertThatThrownBy(() -> kit.assertPublished(new Plain())).hasMessageContaining("Plain.equals() says no");
        assertThat(kit.assertPublished(Plain.class, plain -> plain.n == 1).type())
                .isEqualTo("order.plain");
    }

    @Test
    void tooManyEventsFailLikeTooFew() {
        start(builder());
        publish(new Noted("a"), new Noted("a"));

        assertThatThrownBy(() -> kit.assertPublished(new Noted("a"))).hasMessageContaining("but found 2.");
        assertThatThrownBy(() -> kit.assertPublished(Noted.class)).hasMessageContaining("but found 2.");
        assertThatThrownBy(() ->
                        kit.assertPublished(Noted.class, noted -> noted.text().isEmpty()))
                .hasMessageStartingWith("Expected one order.noted event that meets the condition, but found none.");
        assertThatThrownBy(() -> kit.assertNotPublished(Noted.class))
                .hasMessageStartingWith("Expected no order.noted event, but found 2.");
        assertThatThrownBy(kit::assertNothingPublished).hasMessageStartingWith("Expected no event, but found 2.");
        kit.assertNotPublished(Placed.class);
    }

    @Test
    void eventsThatAreScheduledRolledBackForgottenOrIncomingAreNotPublished() {
        start(builder()
                .inbox(Inbox.named("partner"))
                .listener(
                        "notes",
                        Noted.class,
                        (event, tx) -> calls.add(event.payload().text())));
        publish(new Noted("set-up"));
        kit.forgetPublished();
        publish(NewEvent.of(new Noted("later")).scheduledAfter(Duration.ofHours(1)));
        assertThatThrownBy(() -> kit.waybill().inTransaction(tx -> {
                    tx.publish(new Noted("undone"));
                    throw new IOException();
                }))
                .isInstanceOf(IOException.class);
        kit.waybill()
                .intake("partner")
                .accept(IncomingMessage.of(
                        Map.of("specversion", "1.0", "id", "1", "source", "urn:partner", "type", "order.noted"),
                        Map.of(),
                        "application/json",
                        "{\"text\": \"incoming\"}".getBytes(UTF_8)));

        assertThatThrownBy(() -> kit.assertPublished(Noted.class))
                .hasMessageContainingAll(
                        "Nothing was published since forgetPublished().",
                        "Scheduled, and published only when due (see skipAhead):\n  order.noted {\"text\":\"later\"} at 20");
        kit.deliver();
        assertThat(calls).containsExactly("set-up", "incoming");
    }

    @Test
    void payloadsAreShownSafelyAndBriefly() {
        start(builder());
        publish(
                NewEvent.bytes("raw.text", "text/plain", "\033[2J\nend".getBytes(UTF_8)),
                NewEvent.bytes("raw.image", "image/png", new byte[] {-1, -2}));
        kit.waybill()
                .inTransaction(tx -> tx.publishAll(IntStream.range(0, 23)
                        .mapToObj(n -> new Noted("x".repeat(5000)))
                        .toList()));

        String message = catchThrowable(kit::assertNothingPublished).getMessage();

        assertThat(message)
                .contains("raw.text \\u001b[2J\\nend", "raw.image (2 bytes of image/png)", "xxx...", "and 5 more")
                .hasSizeLessThan(10_000);
    }

    @Test
    void eventsThatShareAnErrorShareItsTrace() {
        start(builder().externalListener("mail", Noted.class, event -> {
            throw new AssertionError("Wrong address");
        }));
        publish(new Noted("a"), new Noted("b"));

        assertThat(catchThrowable(kit::deliver).getMessage())
                .startsWith("2 deliveries failed, first in mail: java.lang.AssertionError: Wrong address\n")
                .contains("{\"text\":\"a\"}", "{\"text\":\"b\"}")
                .containsOnlyOnce("at dev.waybill.testkit.MessagesTest.lambda$");
        assertThatThrownBy(() -> kit.assertFailed("mail")).hasMessageContaining("once its attempts are spent");
        assertThatThrownBy(() -> kit.assertFailed("mial")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void listenersThatFeedThemselvesAreStopped() {
        start(builder().listener("echo", Noted.class, (event, tx) -> tx.publish(event.payload())));
        publish(new Noted("again"));

        assertThatThrownBy(kit::deliver)
                .hasMessageContaining("200 follow-up events in 200 generations, lately order.noted.");
    }

    @Test
    void misuseIsNamed() {
        start(builder().externalListener("nested", Noted.class, event -> kit.deliver()));

        assertThatThrownBy(kit::skipToScheduled).hasMessageContaining("no scheduled event");
        assertThatThrownBy(kit::skipToRetries).hasMessageContaining("No delivery has failed.");
        assertThatThrownBy(() -> kit.skipAhead(Duration.ofSeconds(-1))).hasMessageContaining("from zero to 100 years");
        assertThatThrownBy(() -> kit.assertPublished("order.noted")).hasMessageContaining("has no event type");
        publish(new Noted("a"));
        assertThatThrownBy(kit::deliver).hasMessageContaining("A listener cannot start another.");
        assertThatThrownBy(WaybillExtension.of(this::builder)::deliver).hasMessageContaining("@RegisterExtension");
    }
}
