package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventName;
import dev.waybill.ExternalListener;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.schema.Keyring.Use;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SealingTest extends OnEachDatabase {

    @Test
    void onlyListenersSeeTheValues() throws SQLException {
        Collector broker = new Collector();
        Waybill node = start(builder -> builder.schemas(schemas(keyring))
                .listener(reader())
                .relay(broker.relay())
                .listener(ExternalListener.named("mail")
                        .on(ISSUED, String.class, event -> received.add(event.payload()))));

        node.inTransaction(tx -> tx.publishAll(List.of(
                NewEvent.json(ISSUED, invoice(TAX_ID)),
                NewEvent.json(ISSUED, invoice(TAX_ID)).scheduledAfter(Duration.ofDays(1)))));

        awaitReceived(invoice(TAX_ID), invoice(TAX_ID));
        Wait.until(() -> !broker.events.isEmpty());
        String sealed = "\"<sealed with key " + KeyringTest.newest(keyring, Use.SEALING) + ">\"";
        assertThat(SealedValues.display(broker.events.get(0).payload()))
                .asString(UTF_8)
                .isEqualTo("{\"total\": 10.50, \"name\": " + sealed + ", \"taxId\": " + sealed + "}");
        assertThat(stored()).contains("10.50").doesNotContain(NAME, TAX_ID);
    }

    @Test
    void aRefusalQuotesNoValueAndLeavesTheTransactionUsable() {
        Waybill node = start(
                builder -> builder.schemas(schemas(keyring)).listener(reader()).maxPayloadBytes(2000));
        Map<NewEvent, String> refused = Map.of(
                NewEvent.json(ISSUED, "{\"total\": -1, \"name\": \"" + NAME.repeat(2) + "\"}"),
                "breaks its schema: \"/total\" fails minimum 0; \"/name\" fails maxLength 20.",
                NewEvent.json(ISSUED, invoice(TAX_ID)).withKey(TAX_ID),
                "its sensitive value at \"/taxId\"",
                NewEvent.json(ISSUED, invoice("9".repeat(1800))),
                "Sealed, the payload",
                NewEvent.bytes(ISSUED, "text/plain", NAME.getBytes(UTF_8)),
                "is not JSON",
                NewEvent.bytes(
                        ISSUED, "application/json", invoice(TAX_ID).getBytes(java.nio.charset.StandardCharsets.UTF_16)),
                "not JSON in UTF-8");

        node.inTransaction(tx -> {
            refused.forEach((event, explanation) -> assertThatIllegalArgumentException()
                    .isThrownBy(() -> tx.publish(event))
                    .withMessageContaining(explanation)
                    .withMessageNotContainingAny(NAME, TAX_ID)
                    .withNoCause());
            tx.publish(NewEvent.json(ISSUED, invoice(TAX_ID)).withKey("customer-1"));
        });

        awaitReceived(invoice(TAX_ID));
    }

    @Test
    void anInvalidEventFromSqlIsFailedBeforeAnySubscriptionSeesIt() {
        Collector broker = new Collector();
        start(builder -> builder.schemas(Shorthand.schemas("{'required':['n']}"))
                .retry(Retry.DEFAULT)
                .listener(reader())
                .relay(broker.relay())
                .listener(ExternalListener.named("hook")
                        .keepSealed()
                        .on("*", String.class, event -> received.add(event.payload()))));

        publishBySql("a.b", "{}");
        publishBySql("a.b", "{\"n\":1}");

        assertThat(awaitFailed(3))
                .allSatisfy(failed -> assertThat(failed.error()).contains("it lacks \"n\""));
        awaitReceived("{\"n\":1}", "{\"n\":1}");
        Wait.until(() -> !broker.events.isEmpty());
        assertThat(broker.events)
                .singleElement()
                .satisfies(event -> assertThat(event.payload()).asString(UTF_8).isEqualTo("{\"n\":1}"));
    }

    @Test
    void aNodeThatStartedEarlierCannotStoreThemInTheClear() throws SQLException {
        List<Waybill> keyless = List.of(
                start(WaybillBuilder::publishOnly),
                start(WaybillBuilder::publishOnly),
                start(WaybillBuilder::publishOnly));
        Waybill learnsAtCommit = start(WaybillBuilder::publishOnly);
        Waybill withKeys = start(builder ->
                builder.schemas(Schemas.builder().keyring(keyring).build()).listener(reader()));
        start(builder -> builder.schemas(schemas(keyring)).publishOnly());
        NewEvent clear = NewEvent.json(ISSUED, invoice(TAX_ID));
        NewEvent other = NewEvent.json("a.b", "1");
        List<List<NewEvent>> ways =
                List.of(List.of(clear), List.of(other, clear), List.of(other.scheduledAfter(Duration.ZERO), clear));

        for (int i = 0; i < ways.size(); i++) {
            List<NewEvent> events = ways.get(i);
            keyless.get(i).inTransaction(tx -> {
                // After a savepoint, every event is written at once.
                tx.connection().setSavepoint();
                assertThatIllegalStateException()
                        .isThrownBy(() -> tx.publishAll(events))
                        .withMessageContaining("no keyring");
                tx.publish(NewEvent.json(ISSUED, "{\"total\":1}"));
            });
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> learnsAtCommit.inTransaction(tx -> {
                    Jdbc.execute(tx.connection(), "UPDATE waybill_installation SET pruned_through = 99");
                    tx.publish(clear);
                }))
                .withMessageContaining("no keyring");
        assertThat(db.number("SELECT pruned_through FROM waybill_installation")).isZero();
        publish(withKeys, clear);

        awaitReceived("{\"total\":1}", "{\"total\":1}", "{\"total\":1}", invoice(TAX_ID));
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
        assertThat(PersonalData.open(pool).find(Person.withField("taxId", TAX_ID, keyring)))
                .hasSize(1);

        PersonalData.open(pool).unmark(ISSUED, "It is not personal after all.");
        publishBySql(ISSUED, invoice("from SQL"));
        publish(keyless.get(0), other);
        publish(keyless.get(0), clear);
        Wait.until(() -> received.size() == 7);
    }

    @Test
    void sqlTakesASealedTypeOnlyIfItsPublisherHasSealedIt() {
        Schemas schemas = Schemas.builder()
                .schema(ISSUED, SCHEMA)
                .schema(
                        "a.b",
                        Shorthand.json(
                                "{'properties':{'name':{MARK},'lines':{'items':{'additionalProperties':{MARK}}}}}"))
                .keyring(keyring)
                .build();
        start(builder -> builder.schemas(schemas).listener(reader()));
        String envelope = keyring.seal(
                "[1]".getBytes(UTF_8), SealedValues.context(new EventName("/node", "e-1", "a.b"), "/name"));
        String deep = "[".repeat(150) + "]".repeat(150);

        for (String clear : List.of(
                "{'name':'N'}",
                "{'n\\u0061me':'N'}",
                "{'name':{'a':'N'}}",
                "{'name':['N']}",
                "{'name':'$sealed:1:N'}",
                "{'name':1}",
                "{'name':'N','name':null}",
                "{'name':null,'name':'N'}",
                "{'name':'N','n\\u0061me':null,'at':'\\u003a\\u003A'}",
                "{'lines':[{'a':'N'}],'lines':[]}",
                "{'lines':[],'lines':[{'a':'N'}]}",
                "{'lines':[{'a':'N','a':null}]}",
                "{'name':'null'}",
                "{'name':'N\\u0000'}",
                "{'name':'N','x':" + deep + "}",
                "{'name':'" + envelope + "N '}",
                "{'lines':[{'a':null},{'a':null,'b':'N'}]}")) {
            assertThatThrownBy(() -> publishBySql("a.b", Shorthand.json(clear).replace("N", NAME)), clear)
                    .rootCause()
                    .hasMessageFindingMatch("sensitive field|maximum depth")
                    .hasMessageNotContaining(NAME);
        }
        assertThatThrownBy(() -> publishBySql(ISSUED, "{\"total\":1}"))
                .rootCause()
                .hasMessageContaining("cannot check or index");

        assertThatThrownBy(() -> publishBySql("a.b", "{\"name\":\"" + NAME + "\",}"))
                .rootCause()
                .hasMessageContaining("JSON")
                .hasMessageNotContaining(NAME);
        String escaped = "{\"html\":\"" + "\\u003cb\\u003e".repeat(5000)
                + "{\\\"\\u0026\\\": 1} \\u003A \\\\u003a\",\"lines\":[" + "{\"a\":null},".repeat(5000) + "{}]}";
        publishBySql("a.b", escaped);
        publishBySql("a.b", "{\"name\":null,\"other\":\"\\u0000\"}");
        db.execute(
                (engine.equals("postgresql") ? "SELECT waybill_publish" : "CALL waybill_publish_full")
                        + "('a.b', NULL, ?, 'e-1', NULL, '/node')",
                "{\"name\":\"" + envelope + "\"}");
        awaitReceived(escaped, "{\"name\":null,\"other\":\"\\u0000\"}", "{\"name\":[1]}");
    }

    @Test
    void errorsAndLogLinesQuoteNoOpenedValue() throws SQLException {
        db.execute("CREATE TABLE person (name VARCHAR(20) PRIMARY KEY)");
        db.execute("INSERT INTO person VALUES (?)", NAME);
        String logged;
        try (LogCapture log = new LogCapture()) {
            Waybill node = start(builder -> builder.schemas(schemas(keyring))
                    .retry(Retry.attempts(2).withDelays(Duration.ofMillis(1), Duration.ofMillis(1)))
                    .listener(
                            "inserts",
                            ISSUED,
                            (event, tx) -> Jdbc.rows(tx.connection(), "INSERT INTO person VALUES (?)", NAME))
                    .listener(Listener.named("decodes").on(ISSUED, Wrong.class, (event, tx) -> {}))
                    .listener(ExternalListener.named("calls").on(ISSUED, String.class, event -> {
                        throw new IllegalStateException(
                                "The portal refused it.",
                                new AssertionError(event.payload().toUpperCase(Locale.ROOT)));
                    })));
            publish(node, NewEvent.json(ISSUED, invoice(TAX_ID)));

            assertThat(awaitFailed(3))
                    .extracting(FailedEvent::error)
                    .anyMatch(error -> error.toLowerCase(Locale.ROOT).contains("duplicate"))
                    .anyMatch(error -> error.contains("The payload cannot be read as Wrong"))
                    .anyMatch(error -> error.contains("IllegalStateException: The portal refused it.")
                            && error.contains("SealingTest"));
            node.close();
            logged = log.text();
        }

        assertThat(logged).contains("is FAILED");
        assertThat(logged + stored()).doesNotContainIgnoringCase(NAME, "811 907");
    }

    @Test
    void aMissingKeyIsNamedAndLosesNothing() {
        Keyring added = keyring.withNewKey(Use.SEALING);
        long fresh = KeyringTest.newest(added, Use.SEALING);
        Waybill behind = start(builder -> builder.schemas(schemas(keyring)).listener(reader()));
        Waybill keyless =
                start(builder -> builder.listener("keyless", "*", (event, tx) -> received.add("an envelope")));
        publish(behind, NewEvent.json(ISSUED, invoice("old")));
        publish(
                start(builder ->
                        builder.schemas(schemas(added.withPrimary(fresh))).publishOnly()),
                NewEvent.json(ISSUED, invoice("new")));

        assertThat(awaitFailed(3))
                .extracting(FailedEvent::error)
                .anyMatch(error -> error.contains("needs the key " + fresh + ", and the keyring has only"))
                .anyMatch(error -> error.contains("needs the key " + fresh + ", and this node has no keyring"));
        behind.close();
        keyless.close();
        start(builder -> builder.schemas(schemas(added)).listener(reader()))
                .operations()
                .retry(Failures.of("reader"));

        awaitReceived(invoice("old"), invoice("new"));
    }

    record Wrong(int name) {}
}
