package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL function publishes the same events as the Java API, and refuses the same. */
class SqlPublishTest extends Contract {

    private final List<Event<byte[]>> received = new CopyOnWriteArrayList<>();
    private Waybill waybill;

    @BeforeEach
    void startNode() {
        waybill = start(node().pollInterval(Duration.ofMillis(50))
                .maxPayloadBytes(5000)
                .listener(applying("l", (event, tx) -> received.add(event))));
    }

    @Test
    void sharesKeysAndIdsWithJava() throws SQLException {
        String json = "{ \"amount\": 10.50, \"note\": \"\\u0000 é😀\" }";
        publish(waybill, event("java", "k"));
        try (Connection connection = db.begin()) {
            Jdbc.execute(connection, engine.sql.publishCall(), TYPE, "k", "{}");
            connection.rollback();
            Jdbc.execute(connection, engine.sql.longPublishCall(), TYPE, "k", "{}", "java", null);
            Jdbc.execute(connection, engine.sql.longPublishCall(), TYPE, "k", json, "sql", "{\"tenant\": \"7\"}");
            connection.commit();
        }

        awaitApplied("l", "java", "sql");
        awaitOnceInOrder("l", 2);
        assertThat(received.get(1).payload()).asString(UTF_8).isEqualTo(json);
        assertThat(received.get(1).headers()).isEqualTo(Map.of("tenant", "7"));
    }

    @Test
    void takesANullKeyAndMakesAVersion7Id() {
        db.execute(engine.sql.publishCall(), TYPE, null, "[]");

        awaitCount("l", 1);
        UUID id = UUID.fromString(received.get(0).id());
        assertThat(List.of(id.version(), id.variant())).containsExactly(7, 2);
        assertThat(id.getMostSignificantBits() >>> 16)
                .isBetween(System.currentTimeMillis() - 600_000, System.currentTimeMillis() + 1);
        assertThat(received.get(0).key()).isNull();
    }

    @Test
    void acceptsWhatJavaAcceptsAtTheLimits() {
        List<String> payloads = List.of(
                "[".repeat(200) + "]".repeat(200),
                "[" + "{},".repeat(300) + "{}]",
                "[\"\\\\\", \"\\\"" + "[".repeat(300) + "\"]",
                "\"" + "é".repeat(2499) + "\"");
        for (String payload : payloads) {
            db.execute(engine.sql.publishCall(), TYPE, "é".repeat(127) + "x", payload);
            publish(waybill, NewEvent.json(TYPE, payload).withKey("é".repeat(127) + "x"));
        }
        awaitOnceInOrder("l", 8);
    }

    static Stream<Arguments> badEvents() {
        return Stream.of(
                arguments("", "k", "{}", "type is empty"),
                arguments("a b.c", "k", "{}", "malformed"),
                arguments("a..c", "k", "{}", "malformed"),
                arguments("a.", "k", "{}", "malformed"),
                arguments("a.*", "k", "{}", "malformed"),
                arguments("a.b\n", "k", "{}", "malformed"),
                arguments("a".repeat(256), "k", "{}", "255"),
                arguments(TYPE, "", "{}", "key is empty"),
                arguments(TYPE, "é".repeat(128), "{}", "255"),
                arguments(TYPE, "k", null, "null"),
                arguments(TYPE, "k", "", "json"),
                arguments(TYPE, "k", "{\"a\":", "json"),
                arguments(TYPE, "k", "{} {}", "json"),
                arguments(TYPE, "k", "[\"\\x\"]", "json"),
                arguments(TYPE, "k", "\"unclosed", "json"),
                arguments(TYPE, "k", "[".repeat(201) + "]".repeat(201), "200 deep"),
                arguments(TYPE, "k", "\"" + "é".repeat(2500) + "\"", "limit is 5000"));
    }

    @ParameterizedTest(name = "{index}: {3}")
    @MethodSource("badEvents")
    void refusesWhatJavaRefuses(String type, String key, String payload, String cause) {
        assertThatThrownBy(() -> db.execute(engine.sql.publishCall(), type, key, payload))
                .cause()
                .message()
                .containsIgnoringCase(cause);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(waybill, NewEvent.json(type, payload).withKey(key)))
                .satisfies(refusal -> assertThat(refusal.getMessage()).containsIgnoringCase(cause));
    }

    @Test
    void refusesBadHeaders() {
        Map.of(
                        "[]",
                        "JSON object of strings",
                        "{\"a\": 1}",
                        "JSON object of strings",
                        "{\"a b\": \"c\"}",
                        "header name",
                        "{\"a\": \"" + "x".repeat(16_384) + "\"}",
                        "16384")
                .forEach((headers, cause) -> assertThatThrownBy(
                                () -> db.execute(engine.sql.longPublishCall(), TYPE, "k", "{}", null, headers))
                        .cause()
                        .hasMessageContaining(cause));
    }
}
