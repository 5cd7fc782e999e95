package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Upcaster;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.testing.Wait;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is published is what arrives. */
class DataTest extends Contract {

    private static final String AWKWARD = "'\"\\ {a,b} NULL ; -- $$ ? \n\t é😀";

    private final List<Event<?>> received = new CopyOnWriteArrayList<>();

    @EventType("sales.invoice.paid")
    record Paid(
            @EventKey String invoice,
            BigDecimal amount,
            BigDecimal huge,
            long cents,
            String note,
            LocalDate day,
            OffsetDateTime at,
            Optional<String> reference) {}

    @Test
    void aTypedPayloadArrivesEqualWithItsEnvelope() {
        Paid paid = new Paid(
                "4711",
                new BigDecimal("10.50"),
                new BigDecimal("123456789012345678901234567890.000000000000000000000000000001"),
                Long.MAX_VALUE,
                "nul \0 " + AWKWARD,
                LocalDate.of(2026, 2, 28),
                OffsetDateTime.parse("2026-02-28T10:15:30.123456789+05:45"),
                Optional.empty());
        Waybill waybill = start(node().listener("l", Paid.class, (event, tx) -> received.add(event)));

        String id = waybill.fromTransaction(tx -> tx.publish(paid));

        Event<?> event = awaitReceived(1).get(0);
        assertThat(event.payload()).isEqualTo(paid);
        assertThat(List.of(event.id(), event.type(), event.module(), event.key(), event.contentType()))
                .containsExactly(id, "sales.invoice.paid", "sales", "4711", "application/json");
        assertThat(event.source()).matches("/te(st|mplate)\\d+/[0-9a-f]{12}");
        assertThat(event.version()).isEqualTo(1);
        assertThat(event.headers()).isEmpty();
        assertThat(event.time()).isBetween(Instant.now().minusSeconds(600), Instant.now());
    }

    /** One event and several are written by different statements. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void awkwardValuesArriveByteForByte(boolean inOneCall) {
        byte[] binary = new byte[256];
        for (int i = 0; i < binary.length; i++) {
            binary[i] = (byte) i;
        }
        String json = " {\"b\":10.50, \"a\":\"\\u0000\", \"a\":9223372036854775807}\r\n";
        List<NewEvent> events = List.of(
                NewEvent.bytes(TYPE, "application/octet-stream", binary)
                        .withId(AWKWARD)
                        .withSource("NULL")
                        .withHeaders(Map.of("trace", AWKWARD, "empty", ""))
                        .withTime(Instant.parse("0001-01-01T00:00:00Z")),
                NewEvent.bytes(TYPE, "text/plain", new byte[0]).withTime(Instant.parse("9999-12-31T23:59:59.999999Z")),
                NewEvent.json(TYPE, json));
        Waybill waybill = start(receiving(node()));

        List<NewEvent> keyed =
                events.stream().map(event -> event.withKey(AWKWARD)).toList();
        if (inOneCall) {
            waybill.inTransaction(tx -> tx.publishAll(keyed));
        } else {
            publish(waybill, keyed.toArray());
        }

        assertThat(awaitReceived(3))
                .extracting(event -> (Object) event.payload())
                .containsExactly(binary, new byte[0], json.getBytes(UTF_8));
        Event<?> first = received.get(0);
        assertThat(List.of(first.id(), first.key(), first.source())).containsExactly(AWKWARD, AWKWARD, "NULL");
        assertThat(first.headers()).isEqualTo(Map.of("trace", AWKWARD, "empty", ""));
        assertThat(first.time()).isEqualTo(events.get(0).time());
        assertThat(received.get(1).time()).isEqualTo(events.get(1).time());
    }

    @Test
    void keysAndIdsThatLookAlikeAreDistinct() {
        List<String> names = List.of("cafe", "CAFE", "café", "cafe\u0301", "cafe ", " cafe");
        Waybill waybill = start(receiving(node()));

        names.forEach(name -> publish(waybill, event(name, name)));

        assertThat(awaitReceived(6)).allMatch(event -> event.version() == 1);
        assertThat(received).extracting(Event::id).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void everythingAtItsLimitAtOnceArrives() {
        Random random = new Random(1);
        byte[] payload = new byte[16 << 20];
        random.nextBytes(payload);
        String name = noise(random);
        NewEvent event = NewEvent.bytes(noise(random), "application/octet-stream", payload)
                .withId(noise(random))
                .withKey(noise(random))
                .withSource(noise(random))
                .withHeader("h", "\u0001".repeat(16 * 1024 - 1));
        Waybill waybill = start(node().maxPayloadBytes(16 << 20).listener(name, "*", (arrived, tx) -> {
            if (arrived.attempt() == 1) {
                throw new IllegalStateException("once, so that it is also read as a pending event");
            }
            received.add(arrived);
        }));

        publish(waybill, event("small", event.key()), event, event("after", event.key()));

        assertThat(awaitReceived(3)).extracting(Event::id).containsExactly("small", event.id(), "after");
        assertThat(MessageDigest.isEqual((byte[]) received.get(1).payload(), payload))
                .isTrue();
        assertThat(received.get(1).headers()).isEqualTo(event.headers());
    }

    @Test
    void storedEventsArriveAfterTheirClassIsRenamedAndGainsAndLosesFields() {
        record Before(String invoice, String dropped) {}
        record After(
                String invoice,
                @Nullable BigDecimal added,
                @Nullable Integer addedCount) {}
        Listener listener = Listener.named("l").on(TYPE, After.class, (event, tx) -> received.add(event));
        try (Waybill old = node().eventType(TYPE, Before.class, Before::invoice)
                .listener(listener)
                .publishOnly()
                .start()) {
            publish(old, new Before("4711", "x"));
        }

        start(listener);

        assertThat(awaitReceived(1).get(0).payload()).isEqualTo(new After("4711", null, null));
        assertThat(received.get(0).key()).isEqualTo("4711");
    }

    @Test
    void aRenamedFieldFailsItsEventUntilAnUpcasterMendsIt() {
        @EventType(value = TYPE, version = 2)
        record Renamed(long grossCents) {}
        String json = "{\"amountCents\": 125000}";
        Listener listener = Listener.named("l").on(TYPE, Renamed.class, (event, tx) -> received.add(event));
        try (Waybill old =
                node().publishOnly().listener("l", TYPE, (event, tx) -> {}).start()) {
            publish(old, NewEvent.json(TYPE, json));
        }
        try (Waybill unmended =
                node().listener(listener).upcaster(TYPE, 1, stays -> {}).start()) {
            assertThat(awaitFailed(unmended, "l").error().lines().findFirst().orElseThrow())
                    .contains("lacks \"grossCents\" and has the unknown \"amountCents\"");
        }
        assertThat(received).isEmpty();

        Waybill mended =
                start(node().listener(listener).upcaster(TYPE, 1, Upcaster.rename("amountCents", "grossCents")));
        mended.operations().retry(awaitFailed(mended, "l"));
        publish(mended, new Renamed(7));

        assertThat(awaitReceived(2))
                .extracting(event -> event.typeVersion() + " " + event.payload())
                .containsExactlyInAnyOrder("1 Renamed[grossCents=125000]", "2 Renamed[grossCents=7]");
        assertThat(db.number("SELECT length(payload) FROM waybill_log ORDER BY position LIMIT 1"))
                .isEqualTo(json.length());
    }

    @Test
    void anotherCodecWritesAndReadsTypedPayloads() {
        record Note(String text) {}
        PayloadCodec plain = new PayloadCodec() {
            @Override
            public String contentType() {
                return "text/plain";
            }

            @Override
            public byte[] encode(Object payload) {
                return ((Note) payload).text().getBytes(UTF_8);
            }

            @Override
            public <T> T decode(byte[] payload, Class<T> type) {
                return type.cast(new Note(new String(payload, UTF_8)));
            }
        };
        Waybill waybill = start(node().codec(plain)
                .source("urn:shop")
                .eventType(TYPE, Note.class)
                .listener("l", Note.class, (event, tx) -> received.add(event)));

        publish(waybill, new Note("not JSON"));

        Event<?> event = awaitReceived(1).get(0);
        assertThat(List.of(event.payload(), event.contentType(), event.source()))
                .isEqualTo(List.of(new Note("not JSON"), "text/plain", "urn:shop"));
        assertThat(event.key()).isNull();
        assertThat(event.version()).isZero();
    }

    /** The expected buckets are the first ten bits of SHA-256: ba78... for "abc" and 4a99... for "é". */
    @Test
    void aKeysBucketNeverChanges() {
        publish(start(receiving(node())), event("1", "abc"), event("2", "é"), event("abc"));

        awaitReceived(3);
        assertThat(db.rows("SELECT bucket FROM waybill_log ORDER BY position"))
                .containsExactly(String.valueOf(0xba78 >> 6), String.valueOf(0x4a99 >> 6), String.valueOf(0xba78 >> 6));
    }

    private WaybillBuilder receiving(WaybillBuilder node) {
        return node.listener("l", "*", (event, tx) -> received.add(event));
    }

    private List<Event<?>> awaitReceived(int count) {
        Wait.until(() -> {
            catchUp();
            return received.size() >= count;
        });
        return received;
    }

    /** Text that an index cannot compress. */
    private static String noise(Random random) {
        return random.ints(255, 'a', 'z' + 1)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
