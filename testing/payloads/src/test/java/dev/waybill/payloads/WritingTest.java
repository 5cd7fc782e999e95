package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A payload arrives equal, or is refused at the start or the publish. */
class WritingTest extends Rig {

    private static final Instant FINE = Instant.parse("2026-01-31T09:00:00.123456789Z");

    static class Settled {
        private boolean isPaid;

        public boolean isPaid() {
            return isPaid;
        }
    }

    static class Renaming {
        private String text;

        public String getLabel() {
            return text;
        }
    }

    static final class DayEnded {
        private final LocalDate day;

        DayEnded(LocalDate day, int unused) {
            this.day = day;
        }

        public LocalDate getDay() {
            return day;
        }
    }

    sealed interface Method {}

    record Cash(int cents) implements Method {}

    record Paid(List<Method> methods) {}

    record Pair(String left, String right) {}

    record ByPair(Map<Pair, Integer> counts) {}

    record Sku(String code) {}

    record BySku(Map<Sku, Integer> counts) {}

    record Code(@JsonValue String text) {
        @JsonCreator
        Code {}
    }

    static class Animal {
        public String name = "Rex";
    }

    static class Dog extends Animal {
        public String breed = "pug";
    }

    record Kennel(List<Animal> animals) {}

    record Pack(Set<Animal> animals) {}

    record Envelope<T>(T body) {}

    record Wrapped(Envelope<Sku> envelope) {}

    record Rounded(@JsonFormat(pattern = "yyyy-MM-dd HH:mm") LocalDateTime at) {}

    record Trimmed(
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> tags) {}

    record Dated(Date at) {}

    record Stamped(Timestamp at, Timestamp coarse) {}

    static class Private {
        public String shown = "a";
        String hidden;
        transient String cache;

        @JsonIgnore
        public String ignored;

        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        public String id;
    }

    static class Entity {
        public long id;
        String status = "PAID";

        @Override
        public boolean equals(Object other) {
            return other instanceof Entity entity && entity.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    static class Paged extends ArrayList<String> {
        public int total;
    }

    static class Line {
        public int count;
        public Animal product = new Animal();
        public Order order;
        public AtomicReference<Animal> spare = new AtomicReference<>(new Animal());
    }

    /** All that an entity ordinarily has beside its data. */
    static class Order {
        @JsonIgnoreProperties("order")
        public Set<Line> lines = new HashSet<>();

        @JsonIncludeProperties("product")
        public Line first = new Line();

        @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
        public int pin;

        public long cents;
        final Object lock = new Object();
        int hash = 7;

        public void setEuros(int euros) {
            cents = 100L * euros;
        }

        public String getLabel() {
            return cents + " cents";
        }
    }

    record Plain(
            Map<Code, Set<UUID>> byCode,
            Map<LocalDate, BigDecimal> byDay,
            ZonedDateTime zoned,
            Duration took,
            Currency currency,
            URI uri,
            Optional<Sku> sku,
            double ratio,
            float share,
            char grade) {}

    @EventType(TYPE)
    enum Light {
        RED {
            @Override
            String id() {
                return "stop";
            }
        };

        @EventKey
        abstract String id();
    }

    static Stream<Object> arriving() {
        return Stream.of(
                new Stamped(Timestamp.from(FINE), new Timestamp(1)),
                new Wrapped(new Envelope<>(new Sku("A1"))),
                new Envelope<>("text"),
                new Plain(
                        Map.of(new Code("a"), Set.of(new UUID(1, 2), new UUID(3, 4))),
                        Map.of(LocalDate.EPOCH, new BigDecimal("10.50")),
                        ZonedDateTime.parse("2026-07-01T09:00+02:00[Europe/Berlin]"),
                        Duration.ofNanos(1),
                        Currency.getInstance("EUR"),
                        URI.create("urn:a"),
                        Optional.of(new Sku("A1")),
                        0.1 + 0.2,
                        1.1f,
                        'A'));
    }

    static Stream<Arguments> changed() {
        Private hiding = new Private();
        hiding.hidden = "x";
        Entity refunded = new Entity();
        refunded.status = "REFUNDED";
        Paged paged = new Paged();
        paged.total = 99;
        record Listing(Paged page) {}
        Private readOnly = new Private();
        readOnly.id = "x";
        return Stream.of(
                arguments(new BySku(Map.of(new Sku("A1"), 3)), "BySku.counts has keys that would arrive changed"),
                arguments(new Kennel(List.of(new Animal(), new Dog())), "Kennel.animals[] is a " + Dog.class.getName()),
                arguments(new Pack(Set.of(new Animal(), new Dog())), "Pack.animals[] is a " + Dog.class.getName()),
                arguments(new Envelope<>(new Sku("A1")), "would arrive as a java.util.LinkedHashMap"),
                arguments(new Envelope<>(List.of(FINE)), "Envelope.body[] is a java.time.Instant"),
                arguments(
                        new Rounded(LocalDateTime.parse("2026-01-31T09:00:30")),
                        "Rounded.at would arrive with another value"),
                arguments(new Trimmed(List.of()), "Trimmed.tags would arrive as null"),
                arguments(new Dated(Timestamp.from(FINE)), "Dated.at would arrive as another time"),
                arguments(refunded, "Entity.status would arrive with another value"),
                arguments(new Listing(paged), "Listing.page.total would arrive with another value"),
                arguments(hiding, "Private.hidden would arrive as null"),
                arguments(readOnly, "Private.id would arrive as null"));
    }

    static Stream<Arguments> unreadable() {
        return Stream.of(
                arguments(Settled.class, "nothing fills its field isPaid"),
                arguments(Renaming.class, "nothing fills its field text"),
                arguments(DayEnded.class, "has no constructor that Jackson can call"),
                arguments(Paid.class, "Method is abstract"),
                arguments(Method.class, "give each an @EventType"),
                arguments(ByPair.class, "Key deserializer"));
    }

    @ParameterizedTest
    @MethodSource("arriving")
    void itArrivesEqual(Object payload) {
        start(builder().listener(reader(TYPE, payload.getClass())));

        publish(NewEvent.of(TYPE, payload));
        kit.deliver();

        assertThat(received).containsExactly(payload);
    }

    @ParameterizedTest
    @MethodSource("changed")
    void whatWouldArriveChangedIsRefusedByANodeThatOnlyPublishes(Object payload, String why) {
        try (Waybill node = builder().prefix("real_").publishOnly().start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> node.inTransaction(tx -> tx.publish(NewEvent.of(TYPE, payload))))
                    .withMessageContaining(why);
        }
    }

    @ParameterizedTest
    @MethodSource("unreadable")
    void aListenerForAClassThatCannotBeReadStopsTheStart(Class<?> payloadClass, String why) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> start(builder().listener(reader(TYPE, payloadClass))))
                .withMessageContainingAll("The listener reader", why);
    }

    @Test
    void aClassThatIsOnlyWrittenIsRefusedOnlyInATest() {
        NewEvent event = NewEvent.of(TYPE, new DayEnded(LocalDate.EPOCH, 0));
        try (Waybill node = builder().prefix("real_").publishOnly().start()) {
            assertThat(node.<String, RuntimeException>fromTransaction(tx -> tx.publish(event)))
                    .isNotEmpty();
        }

        start(builder());

        assertThatIllegalArgumentException().isThrownBy(() -> publish(event)).withMessageContaining("no constructor");
    }

    @Test
    void whatIsNotMeantToTravelAndTheKindOfANumberOrACollectionDoNotCount() {
        Private quiet = new Private();
        quiet.cache = "x";
        quiet.ignored = "x";
        Animal other = new Animal();
        other.name = "Bo";
        start(builder());

        publish(
                NewEvent.of(TYPE, quiet),
                NewEvent.of(TYPE, new Pack(Set.of(new Animal(), other))),
                NewEvent.of(TYPE, new Envelope<>(Map.of("n", 5L, "x", 0.1, "s", Set.of("a")))),
                NewEvent.of(TYPE, Map.of("at", FINE)));

        assertThat(kit.published()).hasSize(4);
    }

    @Test
    void anOrdinaryEntityIsNotRefused() {
        Order order = new Order();
        order.hash = 8;
        for (int i = 0; i < 2000; i++) {
            Line line = new Line();
            line.count = i % 50;
            line.product.name = "p" + i / 50;
            line.order = order;
            order.lines.add(line);
        }
        start(builder().listener(reader(TYPE, Order.class)));

        publish(NewEvent.of(TYPE, order));
        kit.deliver();

        assertThat(((Order) received.get(0)).lines).hasSize(2000);
    }

    @Test
    void anEnumConstantWithABodyIsAnEvent() {
        start(builder()
                .listener("reader", Light.class, (event, tx) -> received.add(event.key() + " " + event.payload())));

        publish(Light.RED);
        kit.deliver();

        assertThat(received).containsExactly("stop RED");
        kit.assertPublished(Light.RED);
    }

    @Test
    void aRefusalQuotesNoSensitiveValue() {
        record Picky(@Sensitive String name, @JsonIgnore String proof) {
            Picky {
                if (proof == null) {
                    throw new IllegalStateException("No proof for " + name);
                }
            }
        }
        start(withKeys());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(NewEvent.of(TYPE, new Picky("Quillfeather", "seen"))))
                .withMessageContaining("Reading it back failed")
                .withMessageNotContaining("Quillfeather")
                .withNoCause();
    }
}
