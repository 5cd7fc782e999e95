package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import org.junit.jupiter.api.Test;

class KotlinTest extends Rig {

    @Test
    void marksOnADataClassAreHonouredWhereverTheCompilerPutsThem() {
        Joined joined = new Joined("c-1", "SECRET-1", "SECRET-2", "SECRET-3", true, "gold");
        start(withKeys().listener("reader", Joined.class, (event, tx) -> received.add(event.payload())));

        publish(joined);
        kit.deliver();

        assertThat(received).containsExactly(joined);
        assertThat(kit.published().get(0).key()).isEqualTo("c-1");
        assertThat(stored()).singleElement().asString().contains("gold").doesNotContain("SECRET", "true");
        assertThat(PersonalData.open(POOL).find(Person.withField("email", "SECRET-1", KEYRING)))
                .hasSize(1);
    }

    @Test
    void anInboxSealsByTheSameMarks() {
        start(withKeys().inbox(Inbox.named("in")).listener(reader(TYPE, Joined.class)));

        comeIn("{'id':'c','email':'SECRET','name':'SECRET','taxId':'SECRET','isPregnant':true,'plan':'gold',"
                + "'greeting':'Dear SECRET'}");
        kit.deliver();

        assertThat(received).containsExactly(new Joined("c", "SECRET", "SECRET", "SECRET", true, "gold"));
        assertThat(stored()).singleElement().asString().contains("gold").doesNotContain("SECRET", "true");
    }

    @Test
    void aListenerTakesASealedInterface() {
        Object[] events = {new Parcel.Sent("p", 20), new Parcel.Lost("p"), Parcel.Counted.INSTANCE};
        start(builder().listener("reader", Parcel.class, (event, tx) -> received.add(event.payload())));

        publish(events);
        kit.deliver();

        assertThat(received).containsExactly(events);
    }
}
