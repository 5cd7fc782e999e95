package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.jackson.JacksonCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class EventEncoderTest {

    private static final NewEvent PLAIN = NewEvent.json("a.b", "{}");

    private final EventEncoder encoder = new EventEncoder(
            new Payloads(EventTypes.annotatedOnly(), JacksonCodec.standard(), Codecs.NONE, Upcasters.NONE),
            "/s",
            1 << 20,
            type -> Map.of());

    @EventType("a.b")
    record Keyed(@EventKey Object key) {}

    interface AboutAnInvoice {
        @EventKey
        UUID invoice();
    }

    @EventType("a.b")
    record Inherited(UUID invoice) implements AboutAnInvoice {}

    @EventType("a.b")
    record TwoKeys(@EventKey String one, @EventKey String two) {}

    @EventType("a.b")
    record Empty() {}

    record Unmarked() {}

    @Test
    void readsKeysOfEachLastingKind() {
        UUID id = UUID.randomUUID();
        assertThat(encode(new Keyed(42L)).key()).isEqualTo("42");
        assertThat(encode(new Keyed(Thread.State.NEW)).key()).isEqualTo("NEW");
        assertThat(encode(new Inherited(id)).key()).isEqualTo(id.toString());
        assertThat(encode(NewEvent.of(new Keyed("own")).withKey("given")).key()).isEqualTo("given");
    }

    @Test
    void aRecordWithoutComponentsIsAnEmptyObject() {
        assertThat(encode(new Empty()).payload()).asString(UTF_8).isEqualTo("{}");
    }

    @Test
    void jsonSavedWithAByteOrderMarkIsKeptAsItIs() {
        assertThat(encode(NewEvent.json("a.b", "\ufeff{}\r\n")).payload())
                .asString(UTF_8)
                .isEqualTo("\ufeff{}\r\n");
    }

    @Test
    void refusalsNameTheCauseAndTheMend() {
        assertRefused(() -> null, "event is null");
        assertRefused(Unmarked::new, "has no event type", "@EventType");
        assertRefused(() -> List.of(PLAIN), "publishAll");
        assertRefused(() -> "{}", "NewEvent.json");
        assertRefused(() -> new Keyed(null), "is null");
        assertRefused(() -> new Keyed(new Empty()), "A key cannot be");
        assertRefused(() -> new TwoKeys("a", "b"), "[one, two]");
        assertRefused(() -> NewEvent.of("a.b", new Object()), "codec cannot write");
        assertRefused(() -> PLAIN.withKey("a\0b"), "key contains a NUL");
        assertRefused(() -> PLAIN.withId("a\ud83d"), "surrogate");
        assertRefused(() -> NewEvent.json("a.b", "\"\ud83d\""), "surrogate");
        assertRefused(() -> PLAIN.withSource("😀".repeat(64)), "source", "255 bytes");
        assertRefused(() -> PLAIN.withHeader("a\r\nb", "c"), "header name \"a\\u000d\\u000ab\"");
        assertRefused(() -> PLAIN.withHeader("a", null), "header a is null");
        assertRefused(() -> PLAIN.withHeader("a", "x".repeat(9000)).withHeader("b", "x".repeat(9000)), "16384");
        assertRefused(() -> PLAIN.withTime(Instant.MAX), "out of range");
        assertRefused(
                () -> NewEvent.bytes("a.b", "Application/Problem+JSON; charset=utf-8", new byte[] {'x'}), "not JSON");
    }

    @Test
    void aTypedPayloadThatIsTooDeepOrContainsItselfIsRefused() {
        List<Object> deep = new ArrayList<>();
        for (int depth = 1; depth <= 200; depth++) {
            deep = new ArrayList<>(List.of(deep));
        }
        NewEvent tooDeep = NewEvent.of("a.b", deep);
        assertRefused(() -> tooDeep, "200 deep");

        Object[] ring = new Object[1];
        ring[0] = ring;
        assertRefused(() -> NewEvent.of("a.b", ring), "codec cannot write");
    }

    @Test
    void aRefusalDoesNotQuoteThePayload() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> encode(NewEvent.json("a.b", "{\"name\": Lovelace}")))
                .withMessageContaining("line 1")
                .withMessageNotContaining("Lovelace")
                .withNoCause();
    }

    private void assertRefused(Supplier<Object> event, String... words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> encode(event.get()))
                .withMessageContainingAll(words);
    }

    private OutgoingEvent encode(Object event) {
        return encoder.encode(EventEncoder.described(event));
    }
}
