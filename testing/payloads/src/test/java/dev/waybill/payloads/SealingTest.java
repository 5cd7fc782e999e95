package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import dev.waybill.EventKey;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Upcaster;
import dev.waybill.WaybillBuilder;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.schema.Schemas;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No way of writing a marked value leaves it in the clear. */
class SealingTest extends Rig {

    private static final String TAX_ID = "{'properties':{'taxId':{'x-gdpr-sensitive':true}}}";

    record Human(@Sensitive String name) {
        public String getInitials() {
            return name.toLowerCase(Locale.ROOT);
        }
    }

    record Order(String number, Human buyer) {
        public String getLabel() {
            return number + " for " + buyer.name();
        }

        @EventKey
        public String getKey() {
            return "order-" + number;
        }
    }

    record Leaky(@Sensitive String taxId) {
        @EventKey
        public String getKey() {
            return "tax-" + taxId;
        }
    }

    record Copying(String taxId) {
        public String getLabel() {
            return taxId;
        }
    }

    static class Marked {
        @Sensitive
        public String onField = "SECRET-1";

        private final String onGetter;
        private final String onParameter;

        @JsonCreator
        Marked(@JsonProperty("onGetter") String onGetter, @Sensitive @JsonProperty("onParameter") String given) {
            this.onGetter = onGetter;
            this.onParameter = given;
        }

        @Sensitive
        public String getOnGetter() {
            return onGetter;
        }

        public String getOnParameter() {
            return onParameter;
        }
    }

    static class Nameless {
        public String name;

        Nameless(@Sensitive String given) {
            name = given;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface ByClass {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Firm.class))
    interface ByName {}

    record Firm(String title) implements ByName {}

    record Guest(@Sensitive String name) implements ByClass, ByName {}

    record Met(String id, Object anything, Map<String, Object> more, ByClass byClass, ByName byName) {}

    @Test
    void whatAGetterComputesBesideAMarkedValueIsSealed() {
        Order order = new Order("7", new Human("SECRET"));
        start(withKeys().listener(reader(TYPE, Order.class)));

        publish(NewEvent.of(TYPE, order));
        kit.deliver();

        assertThat(received).containsExactly(order);
        assertThat(stored())
                .singleElement()
                .asString()
                .contains(json("'number':'7'"), json("'key':'order-7'"), "label", "initials")
                .doesNotContainIgnoringCase("SECRET");
    }

    @Test
    void aKeyThatIsComputedFromAMarkedValueIsRefused() {
        start(withKeys());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(NewEvent.of(TYPE, new Leaky("SECRET"))))
                .withMessageContaining("keys are stored in the clear")
                .withMessageNotContaining("SECRET");
    }

    @Test
    void aMarkMayStandOnAFieldAGetterOrAParameter() {
        start(withKeys().listener(reader(TYPE, Marked.class)));

        publish(NewEvent.of(TYPE, new Marked("SECRET-2", "SECRET-3")));
        kit.deliver();

        assertThat(stored()).singleElement().asString().doesNotContain("SECRET");
        assertThat(received).singleElement().usingRecursiveComparison().isEqualTo(new Marked("SECRET-2", "SECRET-3"));
    }

    @Test
    void aMarkedParameterThatBelongsToNoFieldIsRefused() {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> start(withKeys().eventType(TYPE, Nameless.class)))
                .withMessageContaining("cannot tell which field");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'customer':{'tax_id':'SECRET'}}",
                "{'Customer':{'TAX-ID':'SECRET'}}",
                "{'customer':[{'taxId':'SECRET'},[{'taxId':'SECRET'}]]}",
                "[{'customer':{'taxId':'SECRET'}}]",
                "{'payers':{'taxId':'SECRET'}}",
                "{'mails':'SECRET'}",
                "{'mails':{'home':'SECRET'}}"
            })
    void anotherSpellingOrShapeIsSealedAllTheSame(String payload) {
        String schema = "{'properties':{'customer':" + TAX_ID + ",'payers':{'items':" + TAX_ID + "},"
                + "'mails':{'items':{'x-gdpr-sensitive':true}}}}";
        start(with(schema).inbox(Inbox.named("in")).listener(reader(TYPE, String.class)));

        publish(raw(payload));
        comeIn(payload);
        kit.deliver();

        assertThat(received).containsExactly(json(payload), json(payload));
        assertThat(stored()).hasSize(2).noneMatch(stored -> stored.contains("SECRET"));
    }

    @Test
    void aClassThatMayWriteASchemasMarkedValueElsewhereIsRefusedUntilTheSchemaDeclaresIt() {
        record Renamed(@JsonProperty("vat") String taxId) {}
        record Listing(List<Renamed> all) {}
        record Fitting(@JsonProperty("tax_id") String taxId, String other) {}
        String nested = "{'properties':{'all':{'items':" + TAX_ID + "}}}";

        assertRefused(TAX_ID, new Renamed("SECRET"), "The schema marks \"taxId\", which the class does not write");
        assertRefused(nested, new Listing(List.of()), "is written as \"vat\"");
        assertRefused(TAX_ID, new Copying("SECRET"), "A getter computes it");

        start(with("{'properties':{'taxId':{'x-gdpr-sensitive':true},'label':{'x-gdpr-sensitive':true}}}"));
        publish(NewEvent.of(TYPE, new Copying("SECRET")));
        assertThat(stored()).singleElement().asString().doesNotContain("SECRET");

        start(with(TAX_ID));
        publish(NewEvent.of(TYPE, new Fitting("SECRET", "clear")));
        assertThat(stored()).singleElement().asString().contains("clear").doesNotContain("SECRET");
    }

    @Test
    void anInboxSealsWhatNoClassDeclares() {
        start(withKeys().inbox(Inbox.named("in")).listener(reader(TYPE, Met.class)));

        comeIn(
                "{'id':'m-1','anything':{'name':'SECRET','ref':'order-4711'},'more':{'a':{'name':'SECRET'}},"
                        + "'byClass':{'@class':'" + Guest.class.getName() + "','name':'SECRET'},"
                        + "'byName':{'@type':'SealingTest$Firm','title':'Acme'}}",
                "id",
                "1",
                "partitionkey",
                "order-4711");
        kit.deliver();

        assertThat(stored()).singleElement().asString().contains("m-1", "Acme").doesNotContain("SECRET");
        assertThat(received)
                .containsExactly(new Met(
                        "m-1",
                        Map.of("name", "SECRET", "ref", "order-4711"),
                        Map.of("a", Map.of("name", "SECRET")),
                        new Guest("SECRET"),
                        new Firm("Acme")));
    }

    @Test
    void thatLeavesLocalEventsAloneAndCanBeUnmarked() {
        start(withKeys().listener(reader(TYPE, Met.class)));

        publish(NewEvent.of(TYPE, new Met("m-1", "plain", null, null, null)));
        DATABASE.execute("SELECT waybill_publish(?, NULL, ?)", TYPE, json("{'anything':'plain'}"));
        PersonalData.open(POOL).unmark(TYPE, "Nothing personal.");

        assertThat(stored()).hasSize(2).allMatch(stored -> stored.contains("plain"));
        assertThat(DATABASE.rows("SELECT type FROM waybill_sealed_type WHERE fields <> ''"))
                .isEmpty();
    }

    @Test
    void aSubtypeThatOnlyTheMapperKnowsIsSealed() {
        record Visit(ByName who) {}
        ObjectMapper mapper = new ObjectMapper();
        mapper.registerSubtypes(new NamedType(Guest.class, "guest"));
        start(withKeys().codec(JacksonCodec.of(mapper)).inbox(Inbox.named("in")).listener(reader(TYPE, Visit.class)));

        comeIn("{'who':{'@type':'guest','name':'SECRET'}}");
        publish(NewEvent.of(TYPE, new Visit(new Guest("SECRET"))));
        kit.deliver();

        assertThat(received).containsExactly(new Visit(new Guest("SECRET")), new Visit(new Guest("SECRET")));
        assertThat(stored()).noneMatch(stored -> stored.contains("SECRET"));
    }

    @Test
    void anOlderVersionWhoseNamesNoMarkKnowsIsSealedWhole() {
        start(withKeys()
                .inbox(Inbox.named("in"))
                .listener(reader(TYPE, Human.class))
                .typeVersion(TYPE, 2)
                .upcaster(TYPE, 1, Upcaster.rename("surname", "name")));

        comeIn("{'surname':'SECRET'}");
        kit.deliver();

        assertThat(received).containsExactly(new Human("SECRET"));
        assertThat(stored()).singleElement().asString().doesNotContain("SECRET");
    }

    private WaybillBuilder with(String schema) {
        return builder()
                .schemas(Schemas.builder()
                        .schema(TYPE, json(schema))
                        .keyring(KEYRING)
                        .build());
    }

    private void assertRefused(String schema, Object payload, String why) {
        start(with(schema));
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> publish(NewEvent.of(TYPE, payload)))
                .withMessageContaining(why);
    }
}
