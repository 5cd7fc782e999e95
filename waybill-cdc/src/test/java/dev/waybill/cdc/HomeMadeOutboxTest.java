package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The manual's recipe, run from its page, under a program that may only insert into its own table. */
@ParameterizedClass
@EnumSource(Engine.class)
@Tag("slow")
class HomeMadeOutboxTest extends Rig {

    private static final String INSERT = "INSERT INTO outbox (aggregate_id, topic, payload, status) VALUES ";
    private static final int BACKLOG = 520;

    @Parameter
    Engine engine;

    private final AtomicBoolean writing = new AtomicBoolean(true);
    private final AtomicInteger commits = new AtomicInteger();

    @Override
    Engine engine() {
        return engine;
    }

    @BeforeEach
    void createTheOldWorld() {
        db.execute("CREATE TABLE outbox (id " + (isPostgres() ? "bigserial" : "BIGINT AUTO_INCREMENT")
                + " PRIMARY KEY, aggregate_id varchar(64), topic varchar(64), payload json, status varchar(16))");
        db.execute("CREATE USER " + program());
        db.execute("GRANT INSERT ON outbox TO " + program());
        if (isPostgres()) {
            db.execute("GRANT USAGE ON outbox_id_seq TO " + program());
        }
        start(bare(db.pool(6))
                .pollInterval(OFTEN)
                .listener(Listener.named("all")
                        .grouped()
                        .on(
                                "orders.*",
                                byte[].class,
                                (event, tx) -> delivered.add(String.join(
                                        " ",
                                        event.key(),
                                        event.id(),
                                        event.source(),
                                        new String(event.payload(), UTF_8))))));
    }

    @Test
    void nothingIsLostDoubledOrReorderedWhileTheProgramWrites() throws Exception {
        db.execute(INSERT + "('a0', 'orders.made', '0', 'SENT')");
        db.execute(INSERT + row("a0", "not a type"));
        db.execute(INSERT
                + IntStream.range(0, BACKLOG).mapToObj(i -> row("a" + i % 3)).collect(joining(",")));
        afterwards(() -> writing.set(false));
        List<Future<?>> writers = List.of(inBackground(() -> write("a0")), inBackground(() -> write("a1")));
        awaitCommits(5);
        run(script(0));

        try (Connection straddling = connectAsProgram()) {
            straddling.setAutoCommit(false);
            Jdbc.execute(straddling, INSERT + row("a2"));
            Future<?> switching = inBackground(() -> run(script(1)));
            Wait.until(() -> isHeldUp() || switching.isDone());
            Jdbc.execute(straddling, INSERT + row("a2"));
            straddling.commit();
            switching.get();

            straddling.setAutoCommit(true);
            Jdbc.execute(straddling, INSERT + row("a2", "no type either") + "," + row("a2"));
        }
        awaitCommits(20);
        // As after an answer that went missing.
        run(script(1));
        writing.set(false);
        for (Future<?> writer : writers) {
            writer.get();
        }

        List<String> written = db.rows(
                "SELECT aggregate_id, id, '/shop/outbox', payload FROM outbox WHERE id > 1 AND topic = 'orders.made' ORDER BY id");
        Wait.until(() -> delivered.size() >= written.size() && db.number("SELECT count(*) FROM waybill_outbox") == 0);
        assertThat(byAggregate(delivered)).isEqualTo(byAggregate(written));
        assertThat(db.number("SELECT count(*) FROM waybill_log")).isEqualTo(written.size());
        assertThat(db.rows("SELECT DISTINCT status FROM outbox")).containsExactly("SENT");
        assertThat(db.rows("SELECT aggregate_id, topic, reason FROM outbox_refused ORDER BY aggregate_id"))
                .satisfiesExactly(
                        refused ->
                                assertThat(refused).startsWith("a0 not a type").contains("malformed"),
                        refused -> assertThat(refused)
                                .startsWith("a2 no type either")
                                .contains("malformed"));

        db.execute((isPostgres() ? "SELECT" : "CALL") + " outbox_forward('2', 'a0', 'orders.mended', '7')");
        Wait.until(() -> delivered.contains("a0 2 /shop/outbox 7"));
    }

    @Test
    void theBacklogCanBeLeftToTheOldPoller() throws Exception {
        db.execute(INSERT + row("a"));
        run(script(0));

        db.execute("CALL outbox_start_forwarding()");
        try (Connection program = connectAsProgram()) {
            Jdbc.execute(program, INSERT + "('a', 'orders.made', '7', 'PENDING')");
            assertThat(Jdbc.rows(program, isPostgres() ? "SELECT currval('outbox_id_seq')" : "SELECT LAST_INSERT_ID()"))
                    .containsExactly("2");
        }

        awaitDelivered("a 2 /shop/outbox 7");
        assertThat(db.rows("SELECT id FROM outbox WHERE status = 'PENDING'")).containsExactly("1");
    }

    /** Its transactions stay open for a moment, so that the switch falls into some. Every fifth is rolled back. */
    private boolean write(String aggregate) throws Exception {
        try (Connection connection = connectAsProgram()) {
            connection.setAutoCommit(false);
            for (int i = 1; writing.get(); i++) {
                // MySQL cannot list its sessions while one of their statements has a four-byte character.
                Jdbc.execute(connection, INSERT + row(aggregate).replace("😀", ""));
                Jdbc.execute(connection, isPostgres() ? "SELECT pg_sleep(0.01)" : "DO SLEEP(0.01)");
                if (i % 5 == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                    commits.incrementAndGet();
                }
            }
            return true;
        }
    }

    private void awaitCommits(int more) {
        int before = commits.get();
        Wait.until(() -> commits.get() >= before + more);
    }

    /** Whether the switch waits for the open writers. */
    private boolean isHeldUp() {
        return db.number(
                        isPostgres()
                                ? "SELECT count(*) FROM pg_locks WHERE mode = 'ShareRowExclusiveLock' AND NOT granted"
                                : "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'UPDATE outbox_switch%'")
                > 0;
    }

    private String script(int number) {
        return Page.blocks("home-made-outbox.md", "sql").get(number + (isPostgres() ? 0 : 2));
    }

    /** Statement by statement, as psql and mysql do. */
    private boolean run(String script) throws SQLException {
        List<String> statements = new ArrayList<>();
        if (script.startsWith("DELIMITER //")) {
            statements.addAll(List.of(script.replaceAll("DELIMITER .*", "").split("//", -1)));
        } else {
            statements.addAll(script.contains("$$") ? List.of(script) : List.of(script.split(";", -1)));
        }
        try (Connection connection = DriverManager.getConnection(db.url());
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (!sql.isBlank()) {
                    statement.execute(sql);
                }
            }
            return true;
        }
    }

    private Connection connectAsProgram() throws SQLException {
        return DriverManager.getConnection(db.url().replaceFirst("user=\\w+", "user=" + program()));
    }

    private String program() {
        return "program_" + db.name();
    }

    private boolean isPostgres() {
        return engine == Engine.POSTGRESQL;
    }

    private static String row(String aggregate) {
        return row(aggregate, "orders.made");
    }

    private static String row(String aggregate, String topic) {
        return "('" + aggregate + "', '" + topic + "', '{\"note\": \"é😀\"}', 'PENDING')";
    }

    private static Map<String, List<String>> byAggregate(List<String> events) {
        return List.copyOf(events).stream().collect(groupingBy(event -> event.substring(0, event.indexOf(' '))));
    }
}
