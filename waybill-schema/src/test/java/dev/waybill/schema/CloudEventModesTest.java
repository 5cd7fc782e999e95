package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Intake.Outcome;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** However a CloudEvent comes, listeners get its data, and no sensitive value is stored in the clear. */
class CloudEventModesTest extends Nodes {

    private static final String STRUCTURED = "Application/CloudEvents+JSON; charset=utf-8";
    private static final String BATCH = "application/cloudevents-batch+json";

    private final Collector broker = new Collector();

    @Test
    void attributesBesideAStructuredEventDoNotMakeItBinary() throws SQLException {
        Intake intake = node(Inbox.named("in")).intake("in");
        Map<String, String> attributes = new HashMap<>(message("1", "k", "").attributes());
        attributes.put("datacontenttype", STRUCTURED);
        byte[] event = structured("1", "k", invoice(TAX_ID)).getBytes(UTF_8);
        byte[] mislabelled = invoice(TAX_ID).replace("{", "{\"id\": 7,").getBytes(UTF_8);

        assertThat(intake.accept(List.of(
                        IncomingMessage.of(attributes, Map.of(), STRUCTURED, event),
                        IncomingMessage.of(attributes, Map.of(), STRUCTURED, mislabelled))))
                .containsExactly(Outcome.STORED, Outcome.SET_ASIDE);

        awaitReceived(invoice(TAX_ID));
        assertThat(relayed(1)).extracting(Event::contentType).containsExactly("application/json");
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
    }

    @Test
    void binaryModeIsReadFromHttpHeaders() throws SQLException {
        Intake intake =
                node(Inbox.named("in").version(Field.header("Ce-Sequence"))).intake("in");

        assertThat(intake.accept(List.of(
                        http("Euro%20%e2%82%AC+%2541", "k", "Authorization", "Bearer hunter2", "ce-sequence", "%37"),
                        http("\"a \\\"b\\\" %63\"", "k", "CE-SOURCE", "Billing%2520Service"),
                        http("100%", "k"),
                        http("%C0%A0", "other"),
                        http("keyed", TAX_ID.replace(" ", "%20")))))
                .containsExactly(Outcome.STORED, Outcome.STORED, Outcome.STORED, Outcome.SET_ASIDE, Outcome.SET_ASIDE);

        awaitReceived(invoice(TAX_ID), invoice(TAX_ID), invoice(TAX_ID));
        assertThat(relayed(3))
                .extracting(Event::id, Event::source, Event::key, Event::contentType, Event::headers)
                .containsExactly(
                        tuple("Euro €+%41", "/far", "k", "text/json", Map.of("ce-sequence", "7")),
                        tuple("a \"b\" c", "Billing%20Service", "k", "text/json", Map.of()),
                        tuple("100%", "/far", "k", "text/json", Map.of()));
        assertThat(broker.events.get(0).senderVersion()).hasValue(7);
        assertThat(stored()).contains("ce-id").doesNotContain(NAME, "811 907", "811%20907", "811907980", "hunter2");
    }

    @Test
    void anInboxThatMapsHttpHeadersItselfKeepsItsIdentities() {
        node(Inbox.named("in").id(Field.header("ce-id")).type(Field.header("ce-type")))
                .intake("in")
                .accept(http("a%20b", "k"));

        assertThat(relayed(1)).extracting(Event::source, Event::id).containsExactly(tuple("/inbox/in", "a%20b"));
    }

    @Test
    void aBatchsBadMembersAreSetAsideSealedAndTheRestGoOn() throws SQLException {
        Waybill node = node(Inbox.named("in").id(Field.header("X-Delivery")));
        String first = structured("1", "k", invoice("first"));
        String second = structured("2", "k", invoice("second"));
        String withoutId = structured("", "other", invoice(TAX_ID));
        String deep = structured("3", "deep", "[".repeat(300) + "]".repeat(300));

        assertThat(node.intake("in")
                        .accept(List.of(
                                batch(first, withoutId, '"' + NAME + '"', deep, second),
                                batch(first, second),
                                batch(second, structured("4", "k", invoice("third"))),
                                batch(),
                                batch(structured("5", "cut", invoice(TAX_ID)), "{"))))
                .containsExactly(
                        Outcome.SET_ASIDE, Outcome.DUPLICATE, Outcome.STORED, Outcome.STORED, Outcome.SET_ASIDE);

        Wait.untilAsserted(
                () -> assertThat(received).containsExactly(invoice("first"), invoice("second"), invoice("third")));
        assertThat(node.operations().setAside(0, 10))
                .extracting(SetAside::reason)
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("has no id"),
                        reason -> assertThat(reason).contains("not a JSON object"),
                        reason -> assertThat(reason).contains("nested"),
                        reason -> assertThat(reason).contains("batch", "not JSON"));
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
    }

    @Test
    void anyJsonContentTypeIsJson() {
        Intake intake = node(Inbox.named("in")).intake("in");
        String text = "{\"specversion\":\"1.0\",\"id\":\"1\",\"type\":\"note\",\"datacontenttype\":\"text/json\","
                + "\"data\":\"hello\"}";
        Map<String, String> attributes = Map.of("id", "2", "type", "note");

        assertThat(intake.accept(List.of(
                        IncomingMessage.of(Map.of(), Map.of(), STRUCTURED, text.getBytes(UTF_8)),
                        IncomingMessage.of(attributes, Map.of(), "Text/JSON; charset=utf-8", "{".getBytes(UTF_8)))))
                .containsExactly(Outcome.STORED, Outcome.SET_ASIDE);

        awaitReceived("\"hello\"");
    }

    /** A transport reports lost records in this way, and must not have to wait for a node with keys. */
    @Test
    void aNodeWithoutKeysSetsAsideAMessageWithoutABody() {
        Intake intake = start(builder -> builder.schemas(schemas(null))
                        .inbox(Inbox.named("in").type(Field.constant(ISSUED)))
                        .publishOnly())
                .intake("in");

        assertThat(intake.accept(IncomingMessage.unreadable("Records were lost.", Map.of(), new byte[0])))
                .isEqualTo(Outcome.SET_ASIDE);
    }

    private Waybill node(Inbox inbox) {
        return start(builder -> builder.schemas(schemas(keyring))
                .inbox(inbox)
                .listener(reader())
                .relay(broker.relay()));
    }

    private List<Event<byte[]>> relayed(int count) {
        Wait.untilAsserted(() -> assertThat(broker.events).hasSize(count));
        return broker.events;
    }

    private static String structured(String id, String key, String data) {
        return Shorthand.json(
                        "{'specversion':'1.0','id':'%s','source':'/far','type':'%s','partitionkey':'%s','data':%s}")
                .formatted(id, ISSUED, key, data);
    }

    private static IncomingMessage batch(String... members) {
        String body = "[ " + String.join(" ,\n", members) + " ]";
        return IncomingMessage.of(Map.of(), Map.of("x-delivery", "d-1"), BATCH, body.getBytes(UTF_8));
    }

    /** Further headers go as name and value. */
    private static IncomingMessage http(String id, String key, String... more) {
        Map<String, String> headers = new HashMap<>(Map.of(
                "Ce-Specversion",
                "1.0",
                "CE-ID",
                id,
                "CE-SOURCE",
                "/far",
                "ce-type",
                ISSUED,
                "Ce-partitionkey",
                key,
                "Content-type",
                "text/json"));
        for (int i = 0; i < more.length; i += 2) {
            headers.put(more[i], more[i + 1]);
        }
        return IncomingMessage.of(Map.of(), headers, null, invoice(TAX_ID).getBytes(UTF_8));
    }
}
