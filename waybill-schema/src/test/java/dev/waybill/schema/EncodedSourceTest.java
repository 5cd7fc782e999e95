package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.spi.CloudEvents;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Sources that are no URI reference, and so are percent-encoded on the wire. */
class EncodedSourceTest extends Nodes {

    private static final String SOURCE = "Billing Service";
    private static final String ON_THE_WIRE = "Billing%20Service";

    private final Collector broker = new Collector();

    @Test
    void anEnvelopeIsBoundToTheAttributesAsTheyAreSent() {
        publish(
                node(SOURCE),
                NewEvent.json(ISSUED, "{\"total\":1,\"taxId\":\"T\"}").withId("1"));

        awaitReceived("{\"total\":1,\"taxId\":\"T\"}");
        Event<byte[]> sent = relayed();
        assertThat(CloudEvents.attributes(sent)).containsEntry("source", ON_THE_WIRE);
        String envelope = new String(sent.payload(), UTF_8).split("\"", -1)[5];
        assertThat(keyring.open(envelope, SealedValues.context(new EventName(ON_THE_WIRE, "1", ISSUED), "/taxId")))
                .asString(UTF_8)
                .isEqualTo("\"T\"");
    }

    @Test
    void oneThatIsBoundToTheSourceAsItWasGivenOpensAtItsSenderAndAtAReceiver() {
        Waybill node = node(SOURCE);
        Waybill keyless = start(builder -> builder.source(SOURCE).publishOnly());

        publish(keyless, NewEvent.json(ISSUED, sealedFor(SOURCE, "here")).withId("here"));
        node.intake("in").accept(List.of(from(ON_THE_WIRE, "there", SOURCE), from("Billing%20Other", "moved", SOURCE)));

        awaitReceived("{\"total\":1,\"taxId\":\"here\"}", "{\"total\":1,\"taxId\":\"there\"}");
        assertThat(awaitFailed(1).get(0).event().id()).isEqualTo("moved");
        assertThat(PersonalData.open(pool).verify(keyring).opened()).isEqualTo(2);
    }

    @Test
    void aSourceThatOnlyItsEncodingMakesTooLongIsTakenIn() {
        String source = "é ".repeat(80);
        String encoded = "%C3%A9%20".repeat(80);

        assertThat(node("/here").intake("in").accept(from(encoded, "1", encoded)))
                .isEqualTo(Outcome.STORED);

        awaitReceived("{\"total\":1,\"taxId\":\"1\"}");
        assertThat(relayed().source()).isEqualTo(source);
        assertThat(CloudEvents.attributes(relayed())).containsEntry("source", encoded);
    }

    private Waybill node(String source) {
        return start(builder -> builder.source(source)
                .schemas(schemas(keyring))
                .inbox(Inbox.named("in"))
                .listener(reader())
                .relay(broker.relay()));
    }

    private Event<byte[]> relayed() {
        Wait.until(() -> !broker.events.isEmpty());
        return broker.events.get(0);
    }

    private IncomingMessage from(String source, String id, String boundTo) {
        return IncomingMessage.of(
                Map.of("specversion", "1.0", "id", id, "source", source, "type", ISSUED),
                Map.of(),
                "application/json",
                sealedFor(boundTo, id).getBytes(UTF_8));
    }

    /** The sealed value is the id. */
    private String sealedFor(String source, String id) {
        byte[] context = SealedValues.context(new EventName(source, id, ISSUED), "/taxId");
        return "{\"total\":1,\"taxId\":\"" + keyring.seal(('"' + id + '"').getBytes(UTF_8), context) + "\"}";
    }
}
