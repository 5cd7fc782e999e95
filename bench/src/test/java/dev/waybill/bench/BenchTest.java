package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.cli.Cli;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the benchmark tiny, to keep it working. It says nothing about speed. */
class BenchTest {

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({"'', 22", "pruning, 9", "operations, 10"})
    void everyMeasureGivesAFigureOnPostgresAndLeavesNoSchema(String only, int count) throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            assertThat(figures(db, only)).hasSize(count);
            assertThat(db.rows("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'waybill%'"))
                    .isEmpty();
        }
    }

    /** Without measures that have no SQL of their own, since each costs two migrations. */
    @Test
    void theMeasuresRunOnMariaDbWithTheirFloorsAndLeaveNoDatabase() throws Exception {
        try (TestDatabase db = MySqlServer.mariadb().newDatabase()) {
            JsonNode figures = figures(db, "publish,drain batch,external,pruning,operations");

            assertThat(figures).hasSize(26);
            assertThat(figures.at("/drain batch, share of floor/0").asDouble())
                    .isEqualTo(figures.at("/drain batch, events~1s/0").asDouble()
                            / figures.at("/drain floor, events~1s/0").asDouble());
            assertThat(err.toString()).contains("no commit times");
            assertThat(db.rows("SHOW DATABASES LIKE '%bench%'")).isEmpty();
            assertThat(db.rows("SHOW TABLES")).isEmpty();
        }
    }

    @Test
    void aRepeatedEffectFailsTheRun() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Arena arena = Arena.create(db.pool(30));
                Connection connection = arena.pool.getConnection()) {
            Payment.number(1, 1).post(connection);
            Payment.number(1, 1).post(connection);

            assertThatThrownBy(() -> arena.awaitJournal(new CountDownLatch(0), 2))
                    .hasMessageContaining("once");
        }
    }

    @Test
    void whatABrokerLostRepeatedOrReorderedFailsTheRun() {
        Arrivals arrivals = new Arrivals(1002);
        IntStream.concat(IntStream.of(1000, 5, 1002), IntStream.range(0, 1000))
                .forEach(id -> arrivals.accept(new PlainEvent(Payment.number(id, Measures.KEYS)).payload()));

        assertThatThrownBy(arrivals::requireEachOnceInOrder)
                .hasMessageEndingWith("1 missing, 1 repeated, 1 out of order, 1 unknown.");
    }

    @ParameterizedTest
    @CsvSource({
        "'--only=publish,relay', need --rabbitmq or --kafka",
        "--cdc, Give --rabbitmq or --kafka",
        "--backlog=5, --backlog must be",
        "--kafka=nowhere, HOST:PORT",
        "--rabbitmq=http://me:secret@127.0.0.1, amqp://"
    })
    void aWrongOptionIsNamed(String option, String message) {
        assertThat(run(option)).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain("secret");
    }

    private JsonNode figures(TestDatabase db, String only) throws Exception {
        int status = run("--url", db.url(), "--events", "100", "--rounds", "1", "--json", "--only", only);

        assertThat(status).as(err.toString()).isZero();
        JsonNode figures = new ObjectMapper().readTree(out.toString());
        assertThat(figures)
                .allMatch(runs -> runs.get(0).isNumber() && runs.get(0).asDouble() > 0);
        return figures;
    }

    private int run(String... arguments) {
        return Cli.commandLine(new Bench(), Map.of())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
