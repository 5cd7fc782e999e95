package dev.waybill;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.contract.MemoryBroker;
import java.time.Duration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The pool here is closed, so a refusal that is not about the connection came before any was asked for. */
class SettingsTest {

    private static final Handler<byte[]> NOTHING = (event, tx) -> {};

    record Unmarked() {}

    @Test
    void aBadSettingIsRefusedAtItsCallByName() {
        assertRefused(() -> Waybill.builder(null), "dataSource is null");
        assertRefused(() -> builder().pollInterval(Duration.ZERO), "pollInterval is 0 s", "from 10 ms to 365 d");
        assertRefused(() -> builder().drainTimeout(Duration.ofMillis(-1)), "drainTimeout is -1 ms");
        assertRefused(() -> builder().maxPayloadBytes((16 << 20) + 1), "maxPayloadBytes", "16777216");
        assertRefused(() -> builder().maxConnections(0), "maxConnections is 0");
        assertRefused(() -> builder().schema("a\"; DROP TABLE b"), "cannot use the schema");
        assertRefused(() -> builder().schema("s".repeat(64)), "63 bytes");
        assertRefused(() -> builder().prefix("Waybill_"), "lower-case");
        assertRefused(() -> builder().eventType("a.b", Unmarked.class).eventType("a.c", Unmarked.class), "one type");
        assertRefused(() -> Retry.attempts(0), "attempts is 0");
        assertRefused(
                () -> new Retry(3, Duration.ofMinutes(2), Duration.ofSeconds(1)), "maxDelay is 1 s", "from 2 min");
        assertRefused(() -> Listener.named(" "), "blank");
        assertRefused(() -> Listener.named("l").lanes(65), "lanes is 65");
        assertRefused(() -> Listener.named("l").timeout(Duration.ofSeconds(Long.MAX_VALUE)), "timeout");
        assertRefused(() -> Listener.named("l").formerly("l"), "its own name");
        assertRefused(() -> builder().listener("l", "sales*", NOTHING), "whole part");
    }

    @Test
    void listenersThatDoNotAddUpAreRefusedBeforeConnecting() {
        assertRefused(() -> builder().listener(Listener.named("l")).start(), "handles nothing");
        assertRefused(
                () -> builder()
                        .listener("l", "a", NOTHING)
                        .listener("l", "b", NOTHING)
                        .start(),
                "name l");
        assertRefused(
                () -> builder().listener("l", Unmarked.class, (event, tx) -> {}).start(), "no event type");
        Listener twice = Listener.named("l").on("a", byte[].class, NOTHING).on("a", byte[].class, NOTHING);
        assertRefused(() -> builder().listener(twice).start(), "two handlers for a");
    }

    @Test
    void relaysAndInboxesThatCannotWorkAreRefusedBeforeConnecting() {
        assertRefused(() -> builder().relay(Relay.named("r")).start(), "sends nothing");
        assertRefused(() -> builder().relay(Relay.named("r").types("*")).start(), "no destination");
        assertRefused(() -> Relay.named("r").to(new MemoryBroker()).to(new MemoryBroker()), "already has");
        assertRefused(() -> Inbox.named("in").id(Inbox.Field.constant("1")), "constant id");
        assertRefused(() -> Inbox.named("in").type(Inbox.Field.constant("two words")), "malformed");
        assertRefused(() -> Inbox.Field.json("order.id"), "/order/id");
        assertRefused(() -> Inbox.Field.json("/a~b"), "~0");
        assertRefused(
                () -> builder()
                        .inbox(Inbox.named("in"))
                        .inbox(Inbox.named("in"))
                        .start(),
                "Two inboxes");
    }

    @Test
    void aDatabaseThatCannotBeReachedIsNamedAsTheCause() {
        assertThatThrownBy(() -> builder().start())
                .isInstanceOf(WaybillException.class)
                .hasMessageContainingAll("Could not connect", "has been closed");
    }

    private static WaybillBuilder builder() {
        HikariDataSource closed = new HikariDataSource();
        closed.close();
        return Waybill.builder(closed);
    }

    private static void assertRefused(ThrowingCallable call, String... words) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
    }
}
