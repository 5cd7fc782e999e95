package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SubtypesTest extends Nodes {

    record Firm(String name) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    @JsonSubTypes(@JsonSubTypes.Type(Buyer.class))
    sealed interface InObject {}

    record Buyer(@Sensitive(blindIndex = true) String name, Firm employer) implements InObject {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    sealed interface InArray {}

    record Payer(@Sensitive String name) implements InArray {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Guest.class))
    interface Open {}

    record Guest(@Sensitive String name) implements Open {}

    interface Plain {}

    record Witness(@Sensitive String name) implements Plain {}

    @EventType(ISSUED)
    record Issued(
            InObject inObject,
            Buyer subtype,
            List<InArray> inArrays,
            Open open,

            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
            @JsonSubTypes(@JsonSubTypes.Type(Witness.class))
            List<Plain> byField) {}

    @Test
    void marksAreFollowedIntoJacksonsSubtypesAndWrappers() throws IOException, SQLException {
        Buyer buyer = new Buyer(NAME, new Firm("Acme"));
        Issued issued = new Issued(buyer, buyer, List.of(new Payer(NAME)), new Guest(NAME), List.of(new Witness(NAME)));
        List<Issued> heard = new CopyOnWriteArrayList<>();
        Waybill node = start(
                builder -> builder.schemas(Schemas.builder().keyring(keyring).build())
                        .inbox(Inbox.named("in"))
                        .listener("l", Issued.class, (event, tx) -> heard.add(event.payload())));

        node.intake("in").accept(message("1", "k", new ObjectMapper().writeValueAsString(issued)));
        publish(node, issued);

        Wait.untilAsserted(() -> assertThat(heard).containsExactly(issued, issued));
        assertThat(stored()).doesNotContain(NAME);
        PersonalData data = PersonalData.open(pool);
        assertThat(data.verify(keyring).opened()).isEqualTo(10);
        assertThat(data.find(Person.withField("name", NAME, keyring))).hasSize(2);
    }
}
