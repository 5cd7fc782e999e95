package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** Marked values that Jackson moves or copies to where no declaration says. */
class LeaksTest extends Rig {

    private static final String MAIL = "quill@example.org";
    private static final Person PERSON = new Person(MAIL);

    record Person(@Sensitive String email) {}

    record Held(AtomicReference<Person> who, List<Map.Entry<String, Person>> all) {}

    record Email(@Sensitive @JsonValue String text) {
        @JsonCreator
        Email {}
    }

    record ByEmail(Email owner, Map<Email, Integer> counts) {}

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "email")
    static class Identified {
        @Sensitive
        public String email = MAIL;
    }

    record Twice(Identified buyer, Identified payer) {}

    record Extra(@Sensitive String email) {
        @JsonAnyGetter
        public Map<String, String> more() {
            return Map.of("contact", "mailto:" + email);
        }
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Row(String id, @Sensitive String name) {}

    static class Aliased {
        @Sensitive
        public final String email;

        @JsonCreator
        Aliased(@JsonProperty("email") @JsonAlias("mail") String given) {
            email = given;
        }
    }

    static class Unpacking {
        @Sensitive
        public String email;

        @JsonProperty("contact")
        void unpack(Map<String, String> contact) {
            email = contact.get("address");
        }
    }

    static class Page implements Iterable<Person> {
        public List<Person> content;

        @Override
        public Iterator<Person> iterator() {
            return content.iterator();
        }
    }

    static Stream<Object> copying() {
        Identified one = new Identified();
        Map<String, Object> springs = new LinkedCaseInsensitiveMap<>();
        springs.put("who", PERSON);
        return Stream.of(
                springs,
                new Twice(one, one),
                new ByEmail(new Email(MAIL), Map.of(new Email(MAIL), 1)),
                new Extra(MAIL),
                new Row("1", "Al"));
    }

    static Stream<Arguments> incoming() {
        return Stream.of(
                arguments(Aliased.class, "{'mail':'MAIL'}"),
                arguments(Unpacking.class, "{'email':null,'contact':{'address':'MAIL'}}"),
                arguments(Page.class, "{'content':[{'email':'MAIL'}]}"),
                arguments(Row.class, "['1','MAIL']"),
                arguments(ByEmail.class, "{'owner':'MAIL','counts':{'MAIL':1}}"),
                arguments(Held.class, "{'who':{'email':'MAIL'},'all':[{'a':{'email':'MAIL'}}]}"),
                arguments(Person.class, "{'email':'MAIL','label':'Write to MAIL'}"));
    }

    @ParameterizedTest
    @MethodSource("copying")
    void aPublishThatWouldLeaveOneReadableIsRefused(Object payload) {
        start(withKeys());

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> publish(NewEvent.of(TYPE, payload)))
                .withMessageContaining("is @Sensitive")
                .withMessageNotContaining(MAIL);
    }

    @Test
    void theSameTextInAFieldThatIsNotMarkedIsNoLeak() {
        record Shipped(Person buyer, String replyTo, Held held) {}
        start(withKeys());

        publish(NewEvent.of(
                TYPE,
                new Shipped(PERSON, MAIL, new Held(new AtomicReference<>(PERSON), List.of(Map.entry("a", PERSON))))));

        assertThat(stored()).singleElement().asString().containsOnlyOnce(MAIL);
    }

    @ParameterizedTest
    @MethodSource("incoming")
    void anInboxSealsItAndTheListenerStillGetsIt(Class<?> payloadClass, String body) {
        start(withKeys().inbox(Inbox.named("in")).listener(reader(TYPE, payloadClass)));

        comeIn(body.replace("MAIL", MAIL), "id", "1");
        kit.deliver();

        assertThat(stored()).singleElement().asString().doesNotContain(MAIL);
        assertThat(received).hasSize(1);
    }

    @Test
    void aMessageThatDoesNotFitAMarkedClassIsSealedWhole() {
        start(withKeys().inbox(Inbox.named("in")).listener(reader(TYPE, Person.class)));

        comeIn("{'mail':'" + MAIL + "'}", "id", "1");
        kit.allowFailures().deliver();

        assertThat(stored()).singleElement().asString().doesNotContain(MAIL);
        assertThat(kit.assertFailed("reader").error()).contains("a rename").doesNotContain(MAIL);
    }
}
