package dev.waybill.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code CALL waybill_publish} must do by hand here. */
class MySqlProcedureTest extends MySqlRig {
    private static final List<String> TOKENS = List.of(
            "[", "]", "{", "}", ",", ":", " ", "\n", "\t", "\"", "\\", "\\\\", "\\n", "\\x", "\\u00e9", "\\u12", "é",
            "😀", "0", "1", "-", "+", ".", "e", "true", "nul", "null", "_", "\u0001", "\u0002", "\u000b", "\0", "/*",
            "'");

    @Test
    void aTriggerCanPublishItsRowAndIsUndoneWithIt() throws SQLException {
        List<String> payloads = new CopyOnWriteArrayList<>();
        start(applying("l", (event, tx) -> payloads.add(new String(event.payload(), UTF_8))));
        db.execute(
                "CREATE TABLE invoice (id int AUTO_INCREMENT PRIMARY KEY, name varchar(9) CHARACTER SET latin1 UNIQUE)");
        db.execute("""
                CREATE TRIGGER announce AFTER INSERT ON invoice FOR EACH ROW
                CALL waybill_publish('test.thing.happened', NEW.name, JSON_OBJECT('id', NEW.id))""");
        db.execute("INSERT INTO invoice (name) VALUES ('é')");
        assertThatThrownBy(() -> db.execute("INSERT INTO invoice (name) VALUES ('undone'), ('é')"))
                .hasStackTraceContaining("Duplicate");

        awaitOnceInOrder("l", 1);
        assertThat(payloads).containsExactly("{\"id\": 1}");
        assertThat(db.rows("SELECT event_key FROM effect")).containsExactly("é");
    }

    @Test
    void inAutoCommitItIsOneTransactionAndInsideOneItJoins() throws Exception {
        start(applying("l"));
        inParallel(4, thread -> {
            IntStream.range(0, 50).forEach(i -> db.execute(engine.sql.publishCall(), TYPE, "hot", "{}"));
            return thread;
        });
        try (Connection connection = DriverManager.getConnection(db.url())) {
            Jdbc.execute(connection, "START TRANSACTION");
            Jdbc.execute(connection, engine.sql.publishCall(), TYPE, "hot", "{}");
            Jdbc.execute(connection, "ROLLBACK");
            Jdbc.execute(connection, engine.sql.publishCall(), TYPE, "hot", "{}");

            awaitOnceInOrder("l", 201);
            assertThat(applied("l"))
                    .endsWith(Jdbc.rows(connection, "SELECT @waybill_event_id").get(0));
        }
    }

    @Test
    void itAcceptsExactlyTheJsonThatJavaAccepts() throws SQLException {
        Waybill waybill = start(node().publishOnly());
        Random random = new Random(4);
        int accepted = 0;
        try (Connection connection = db.begin()) {
            for (int round = 0; round < 600; round++) {
                StringBuilder json = new StringBuilder("{\"a\":[-1.5e3,true,\"x\\\"\"],\"\":{\"b\":null},\"c\":10}");
                int at = random.nextInt(json.length());
                json.replace(at, at + random.nextInt(2), TOKENS.get(random.nextInt(TOKENS.size())));
                // MySQL's own check gives up on deep documents.
                int depth = round % 4 == 0 ? 101 : 0;
                String text = "[".repeat(depth) + json + "]".repeat(depth);
                Throwable java = catchThrowable(() -> waybill.publish(connection, NewEvent.json(TYPE, text)));
                Throwable sql =
                        catchThrowable(() -> Jdbc.execute(connection, engine.sql.publishCall(), TYPE, null, text));

                assertThat(sql == null).as("%s: %s", json, sql).isEqualTo(java == null);
                accepted += java == null ? 1 : 0;
            }
        }
        assertThat(accepted).isBetween(60, 540);
    }

    @Test
    void itTakesTheLargestPayloads() {
        start(applying("l"));
        String array = "[" + "{\"a\":[1,\"\\n\"]},".repeat(65_000) + "1]";
        db.execute(engine.sql.publishCall(), TYPE, "k", array);
        db.execute(engine.sql.publishCall(), TYPE, "k", "\"" + "x".repeat((1 << 20) - 2) + "\"");
        assertThatThrownBy(() -> db.execute(engine.sql.publishCall(), TYPE, "k", array + "]"))
                .hasStackTraceContaining("not JSON");

        awaitOnceInOrder("l", 2);
        assertThat(db.number("SELECT max(size) FROM waybill_log")).isEqualTo(1 << 20);
    }

    @Test
    void theManualsExamplesPublish() throws IOException {
        start(node().listener("l", "sales.*", (event, tx) -> apply("l", event, tx)));
        String manual = Files.readString(Path.of("../docs/publishing.md"));
        Pattern.compile("CALL waybill_[^;`]*;").matcher(manual).results().forEach(call -> db.execute(call.group()));

        awaitCount("l", 2);
        assertThat(applied("l")).hasSize(2).contains("payment-4711");
    }
}
