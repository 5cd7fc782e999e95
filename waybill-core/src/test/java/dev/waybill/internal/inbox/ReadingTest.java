package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.testing.ParserCheck;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest {

    private static final String STRUCTURED = "application/cloudevents+json; charset=utf-8";
    private static final String ATTRIBUTES = "\"specversion\":\"1.0\",\"id\":\"é\",\"source\":\"/s\",\"type\":\"t\"";
    private static final Map<Part, Locator> FIELDS = Map.of(
            Part.ID, new Locator(Locator.Kind.JSON, "/a~1b/1/id"),
            Part.TYPE, new Locator(Locator.Kind.CONSTANT, "t"),
            Part.TIME, new Locator(Locator.Kind.HEADER, "Sent"));

    @ParameterizedTest
    @ValueSource(
            strings = {"{ \"a\": [10.50, 1e400] }", "[]", "\"t\\u00e9xt\"", "\"\"", "12345678901234567890.10", "true"})
    void structuredDataIsKeptByteForByteWhereverItStands(String data) {
        for (String body : new String[] {
            "{" + ATTRIBUTES + ",\"data\":" + data + "}",
            "\uFEFF{\r\n \"data\" : " + data + " ,\r\n" + ATTRIBUTES + "}\n"
        }) {
            OutgoingEvent event = structured(body);
            assertThat(new String(event.payload(), UTF_8)).isEqualTo(data);
            assertThat(event.id()).isEqualTo("é");
            assertThat(event.contentType()).isEqualTo("application/json");
        }
    }

    @Test
    void structuredTextBytesAndExtensionsAreRead() {
        assertThat(structured("{" + ATTRIBUTES + ",\"datacontenttype\":\"text/xml\",\"data\":\"<a b=\\\"c\\\"/>\"}")
                        .payload())
                .asString(UTF_8)
                .isEqualTo("<a b=\"c\"/>");
        assertThat(structured("{" + ATTRIBUTES + ",\"data_base64\":\"AP8=\"}").payload())
                .containsExactly(0, -1);

        OutgoingEvent bare = structured("{" + ATTRIBUTES + ",\"datacontenttype\":\"application/json\",\"time\":null,"
                + "\"partitionkey\":\"k\",\"keyversion\":9007199254740993,\"subject\":\"s\",\"traceparent\":\"00\"}");
        assertThat(bare.payload()).isEmpty();
        assertThat(bare.senderVersion()).isEqualTo(9007199254740993L);
        assertThat(Json.readHeaders(bare.headers())).isEqualTo(Map.of("ce-subject", "s", "traceparent", "00"));
    }

    @Test
    void whatIsNotOneStructuredEventIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> structured("[]")).withMessageContaining("JSON object");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> structured("{" + ATTRIBUTES + "} {}"))
                .withMessageContaining("several values");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> structured("{" + ATTRIBUTES + ",\"data_base64\":\"?\"}"))
                .withMessageContaining("Base64");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(), Map.of(), STRUCTURED, ("{" + ATTRIBUTES + "}").getBytes(UTF_16)))
                .withMessageContaining("UTF-8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(), Map.of(), "application/cloudevents-batch+json", new byte[0]))
                .withMessageContaining("one CloudEvent per message");
    }

    @ParameterizedTest
    @ValueSource(strings = {"123456789012345678901234567890", "10.50", "1E3", "-0"})
    void aNumberKeepsItsDigits(String number) {
        OutgoingEvent event = plain(Map.of(), "{\"id\": 1, \"a/b\": [{\"id\": 2}, {\"id\": " + number + "}]}");

        assertThat(event.id()).isEqualTo(number);
        assertThat(event.source()).isEqualTo("/inbox/in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a/b": [0, {"id": null}]} | nothing at "/a~1b/1/id"
            {"a/b": [0, {"id": {}}]}   | no single value
            {"a/b": [0, {"id": 1}]     | not JSON
            """)
    void aFieldThatIsNoValueSaysSo(String body, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plain(Map.of(), body))
                .withMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-05-17T09:30:00.25Z",
                "2024-05-17t15:15:00.250000999+05:45",
                "2024-05-17 09:30:00.25z",
                "1715938200.25",
                "1715938200250"
            })
    void timesAreReadAsSendersWriteThem(String time) {
        assertThat(plain(Map.of("sent", time), "{\"a/b\": [0, {\"id\": 1}]}").time())
                .isEqualTo(Instant.parse("2024-05-17T09:30:00.25Z"));
    }

    @Test
    void oddHeadersAreMendedAndNotRefused() {
        OutgoingEvent event = plain(
                Map.of("a:b", "changed", "a_b", "own", "x y", "\0\uD800😀", "", "nameless"),
                "{\"a/b\": [0, {\"id\": 1}]}");

        assertThat(Json.readHeaders(event.headers()))
                .isEqualTo(Map.of("a_b", "own", "x_y", "\uFFFD\uFFFD😀", "_", "nameless"));
    }

    @Test
    void aDamagedStructuredEventIsEitherSoundOrRefusedWithAReason() {
        Random random = new Random(1);
        byte[] whole = ("{" + ATTRIBUTES + ",\"data\":{\"a\":[1,\"é\"]},\"keyversion\":3}").getBytes(UTF_8);
        int sound = 0;
        for (int i = 0; i < 5000; i++) {
            byte[] body = whole.clone();
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            try {
                OutgoingEvent event = read(Map.of(), Map.of(), STRUCTURED, body);
                assertThat(event.payload().length == 0
                                || Json.problem(event.payload()).isEmpty())
                        .isTrue();
                sound++;
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).startsWith("The ");
            }
        }
        assertThat(sound).isBetween(100, 4000);
    }

    @Test
    void noBodyOrTimeTakesMuchToReadOrRefuse() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, ReadingTest::structured)
                .survivesDamageTo(
                        "{" + ATTRIBUTES
                                + ",\"time\":\"2024-05-17T09:30:00Z\",\"partitionkey\":\"k\",\"keyversion\":3,\"data\":[[1]]}",
                        "{" + ATTRIBUTES + ",\"datacontenttype\":\"text/plain\",\"data_base64\":\"aGk=\"}");
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        time -> plain(Map.of("sent", time), "{\"a/b\": [0, {\"id\": 1}]}"))
                .survivesDamageTo("2024-05-17T09:30:00.25+02:00", "1715938200");
    }

    @Test
    void noBatchOrHttpHeaderMakesUnpackingThrow() throws Exception {
        InboxSettings inbox = new InboxSettings("in", null, false, Map.of());
        ParserCheck.answering(body -> Batched.members(
                        inbox, IncomingMessage.of(Map.of(), Map.of(), Structured.BATCH, body.getBytes(UTF_8))))
                .survivesDamageTo("[{" + ATTRIBUTES + ",\"data\":[[1]]}, \"a\", null, 1.5]");
        ParserCheck.answering(value -> Batched.members(
                        inbox,
                        IncomingMessage.of(Map.of(), Map.of("ce-id", value, "ce-source", value), null, new byte[0])))
                .survivesDamageTo("\"a\\\"$1%20%E2%82%AC\"");
    }

    @Test
    void aBatchWithTooManyMembersIsRefusedWhole() {
        byte[] body = ("[" + "0,".repeat(10_000) + "0]").getBytes(UTF_8);

        assertThat(Batched.members(
                        new InboxSettings("in", null, false, Map.of()),
                        IncomingMessage.of(Map.of(), Map.of(), Structured.BATCH, body)))
                .singleElement()
                .satisfies(whole -> assertThat(whole.problem()).contains("more than 10000"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "partitionkey": "own", "odd": {}}          | own    | t
            "partitionkey": "own", "data_base64": "?"} | own    | t
            "partitionkey": "own"                      | record |
            """)
    void anUnreadableStructuredEventStillSaysWhoseItIs(String rest, String key, String type) {
        InboxSettings inbox = new InboxSettings("in", null, false, Map.of());
        IncomingMessage message = IncomingMessage.of(
                Map.of("partitionkey", "record", "type", "outer"),
                Map.of(),
                STRUCTURED,
                ("{" + ATTRIBUTES + "," + rest).getBytes(UTF_8));

        assertThatIllegalArgumentException().isThrownBy(() -> Reading.of(inbox, message, 1000));
        assertThat(Reading.partOf(inbox, message, Part.KEY)).isEqualTo(key);
        assertThat(Reading.partOf(inbox, message, Part.TYPE)).isEqualTo(type);
    }

    @Test
    void theBrokersTimeStandsInUnlessVersionsJudgeTheMessage() {
        Map<String, String> attributes = Map.of(
                "id", "1", "type", "t", "partitionkey", "k", "keyversion", "2", IncomingMessage.BROKER_TIME, "60");
        IncomingMessage message = IncomingMessage.of(attributes, Map.of(), null, new byte[0]);

        assertThat(Reading.of(new InboxSettings("in", null, false, Map.of()), message, 1000))
                .extracting(OutgoingEvent::time, OutgoingEvent::headers)
                .containsExactly(Instant.ofEpochSecond(60), null);
        assertThat(Reading.of(new InboxSettings("in", null, true, Map.of()), message, 1000)
                        .time())
                .isNull();
    }

    private static OutgoingEvent structured(String body) {
        return read(Map.of(), Map.of(), STRUCTURED, body.getBytes(UTF_8));
    }

    private static OutgoingEvent plain(Map<String, String> headers, String body) {
        return read(FIELDS, headers, "text/plain", body.getBytes(UTF_8));
    }

    private static OutgoingEvent read(
            Map<Part, Locator> fields, Map<String, String> headers, String contentType, byte[] body) {
        return Reading.of(
                new InboxSettings("in", null, false, fields),
                IncomingMessage.of(Map.of(), headers, contentType, body),
                1000);
    }
}
