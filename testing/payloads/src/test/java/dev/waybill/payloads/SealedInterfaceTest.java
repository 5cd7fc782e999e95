package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Event;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import java.util.List;
import org.junit.jupiter.api.Test;

class SealedInterfaceTest extends Rig {

    sealed interface Account {}

    sealed interface Movement extends Account {}

    @EventType("account.opened")
    record Opened(@Sensitive String owner) implements Account {}

    @EventType("account.credited")
    record Credited(long cents) implements Movement {}

    @EventType("account.debited")
    record Debited(long cents) implements Movement {}

    sealed interface Partly {}

    @EventType("partly.typed")
    record Typed() implements Partly {}

    record Untyped() implements Partly {}

    private static final List<Account> ALL = List.of(new Opened("SECRET"), new Credited(1), new Debited(1));

    @Test
    void eachKindOfListenerGetsEachMemberAsItsOwnClass() {
        start(withKeys()
                .listener("each", Account.class, (event, tx) -> received.add(event.payload()))
                .externalListener("call", Movement.class, event -> received.add(event.payload()))
                .batchListener(
                        "batch",
                        Account.class,
                        (events, tx) ->
                                received.add(events.stream().map(Event::payload).toList())));

        publish(ALL.toArray());
        kit.deliver();

        assertThat(received)
                .containsAll(ALL)
                .filteredOn(Movement.class::isInstance)
                .hasSize(4);
        assertThat(received).filteredOn(List.class::isInstance).containsExactly(ALL);
    }

    @Test
    void underAPatternTheMembersAreReadAndSealedAndAnotherTypeFails() {
        start(withKeys().inbox(Inbox.named("in")).listener(reader("account.*", Account.class)));

        comeIn("{'owner':'SECRET'}", "type", "account.opened");
        publish(new Credited(1), NewEvent.json("account.frozen", "{}"));
        kit.allowFailures().deliver();

        assertThat(received).containsExactly(new Opened("SECRET"), new Credited(1));
        assertThat(stored()).noneMatch(stored -> stored.contains("SECRET"));
        assertThat(kit.assertFailed("reader").event().type()).isEqualTo("account.frozen");
    }

    @Test
    void aMemberWithoutATypeStopsTheStart() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(builder().listener("l", Partly.class, (event, tx) -> {})))
                .withMessageContaining("Untyped has no event type");
    }
}
