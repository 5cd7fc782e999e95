package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RecordsTest {

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Customer(
            String id,
            @Sensitive(blindIndex = true) String taxId,
            @Sensitive @JsonProperty("n") String name) {}

    record Box<T>(T content) {}

    record Address(String street, BigDecimal rent) {}

    record Tree(@Sensitive String label, List<Tree> below) {}

    @EventType("order.placed")
    record Placed(
            @EventKey String id,
            Box<Customer> buyer,
            Map<String, List<Customer>> others,
            Optional<Customer> payer,
            @Sensitive Address home,
            Address shop,
            Tree tree,
            @Sensitive @JsonIgnore String unwritten) {}

    sealed interface Party {}

    record Human(@Sensitive String name) implements Party {}

    @EventType("party.met")
    record Met(Party party) {}

    @EventType("thing.hidden")
    record Hidden(Object anything) {}

    @EventType("thing.flat")
    record Flat(
            @JsonUnwrapped Human human,
            Email email,
            @Sensitive @JsonAlias("tel") String phone) {}

    record Email(@Sensitive(blindIndex = true) @JsonValue String text) {}

    record Prefixed(@JsonUnwrapped(prefix = "p_") Human human) {}

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    @EventType("thing.counted")
    record Counted(@Sensitive int children, List<Integer> others) {}

    static class Base<T> {
        public T data;
        public Object anything;
    }

    @EventType("thing.created")
    static class Created extends Base<Human> {}

    @EventType("thing.keyed")
    record Keyed(@EventKey @Sensitive String email) {}

    @EventType("a.b")
    record KeyedBySchema(@EventKey String email) {}

    record Listed(@Sensitive(blindIndex = true) List<String> mails) {}

    private final Keyring keyring = Keyring.generate();
    private final TestDatabase db = PostgresServer.shared().newDatabase();
    private final DataSource pool = db.pool(6);

    @AfterEach
    void closeDatabase() {
        db.close();
    }

    @Test
    void marksAreFollowedThroughRecordsAndContainers() {
        Customer customer = new Customer("c-1", "SECRET-1", "SECRET-2");
        Placed order = new Placed(
                "o-1",
                new Box<>(customer),
                Map.of("m", List.of(customer)),
                Optional.of(customer),
                new Address("SECRET-3", new BigDecimal("10.50")),
                new Address("High Street", BigDecimal.ONE),
                new Tree("SECRET-4", List.of(new Tree("SECRET-5", List.of()))),
                null);
        List<Placed> received = new CopyOnWriteArrayList<>();

        try (Waybill node = builder()
                .listener("reader", Placed.class, (event, tx) -> received.add(event.payload()))
                .start()) {
            Nodes.publish(node, order);
            Wait.untilAsserted(() -> assertThat(received).containsExactly(order));
        }

        assertThat(payloads())
                .singleElement()
                .asString()
                .contains("c-1", "High Street")
                .doesNotContain("SECRET");
        assertThat(PersonalData.open(pool).find(Person.withField("tax_id", "secret-1", keyring)))
                .hasSize(1);
    }

    @Test
    void aClassThatIsFirstSeenWhenPublishedIsSealedAndMadeKnown() {
        try (Waybill node = builder().publishOnly().start()) {
            Nodes.publish(node, new Met(new Human("SECRET")));
        }

        assertThat(payloads())
                .singleElement()
                .asString()
                .contains(SealedValues.PREFIX)
                .doesNotContain("SECRET");
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_sealed_type") == 1);
        assertThatThrownBy(
                        () -> db.execute("SELECT waybill_publish('party.met', NULL, '{\"party\":{\"name\":\"x\"}}')"))
                .rootCause()
                .hasMessageContaining("not sealed");
    }

    @Test
    void marksAreFollowedThroughSuperclassesAndJacksonsAnnotations() {
        Created created = new Created();
        created.data = new Human("SECRET");
        try (Waybill node = builder()
                .eventType("thing.flat", Flat.class)
                .inbox(Inbox.named("in"))
                .start()) {
            Nodes.publish(node, created);
            Nodes.publish(node, new Counted(0, List.of(0)));
            node.intake("in")
                    .accept(IncomingMessage.of(
                            Map.of("id", "1", "type", "thing.flat"),
                            Map.of(),
                            null,
                            Shorthand.json("{'name':'SECRET','email':'SECRET','tel':'SECRET'}")
                                    .getBytes(UTF_8)));
        }

        assertThat(payloads()).hasSize(3).noneMatch(payload -> payload.contains("SECRET"));
        assertThat(PersonalData.open(pool).find(Person.withField("email", "SECRET", keyring)))
                .hasSize(1);
    }

    @Test
    void aValueThatIsWrittenWhereNoClassSaysIsRefused() {
        try (Waybill node = builder().start()) {
            Created created = new Created();
            created.anything = new Human("SECRET");
            for (Object event : List.of(new Hidden(List.of(new Human("SECRET"))), created)) {
                assertThatExceptionOfType(SetupException.class)
                        .isThrownBy(() -> Nodes.publish(node, event))
                        .withMessageContaining("Human.name is @Sensitive")
                        .withMessageNotContaining("SECRET");
            }
        }
        assertThat(payloads()).isEmpty();
    }

    @Test
    void aMarkThatCannotBeHonouredStopsTheStart() {
        Schemas keyless = Shorthand.schemas("{'properties':{'email':{MARK}}}");
        Map<WaybillBuilder, String> mistakes = Map.of(
                builder().listener("l", Keyed.class, (event, tx) -> {}),
                "both @Sensitive and the @EventKey",
                builder().eventType("a.b", Prefixed.class),
                "@JsonUnwrapped scatters it",
                builder().listener(Listener.named("l").on("a.*", Human.class, (event, tx) -> {})),
                "Name each of its types",
                builder().eventType("a.b", Listed.class),
                "takes only text or a number",
                builder().schemas(keyless).eventType("a.b", KeyedBySchema.class),
                "is the @EventKey, and is sensitive",
                builder().schemas(keyless).listener("l", "a.*", (event, tx) -> {}),
                "or mark the listener keepSealed()",
                Waybill.builder(pool).listener("l", Met.class, (event, tx) -> {}),
                "has no keyring");

        mistakes.forEach((builder, explanation) -> assertThatExceptionOfType(SetupException.class)
                .isThrownBy(builder::start)
                .withMessageContaining(explanation));
        try (Waybill node = Waybill.builder(pool).start()) {
            assertThatThrownBy(() -> Nodes.publish(node, new Met(new Human("SECRET"))))
                    .hasMessageContaining("has no keyring");
        }
    }

    private WaybillBuilder builder() {
        return Waybill.builder(pool).schemas(Schemas.builder().keyring(keyring).build());
    }

    private List<String> payloads() {
        return db.rows(
                "SELECT convert_from(payload, 'UTF8') FROM (SELECT payload FROM waybill_outbox UNION ALL SELECT payload FROM waybill_log) p");
    }
}
