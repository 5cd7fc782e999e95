package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.cli.Cli;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the benchmark tiny, to keep it working. It says nothing about speed. */
class BenchTest {

    @AutoClose
    private final TestDatabase db = PostgresServer.shared().newDatabase();

    @ParameterizedTest
    @CsvSource({"'', 15", "pruning, 9", "operations, 10"})
    void everyMeasureGivesAFigureAndLeavesNoSchema(String only, int count) throws Exception {
        StringWriter out = new StringWriter();
        int status = Cli.commandLine(new Bench(), Map.of())
                .setOut(new PrintWriter(out))
                .execute("--url", db.url(), "--events", "100", "--rounds", "1", "--json", "--only", only);

        assertThat(status).isZero();
        JsonNode figures = new ObjectMapper().readTree(out.toString());
        assertThat(figures).hasSize(count).allMatch(runs -> runs.get(0).asDouble() > 0);
        assertThat(db.rows("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'waybill%'"))
                .isEmpty();
    }

    @Test
    void aRepeatedEffectFailsTheRun() throws Exception {
        try (Arena arena = new Arena(db.pool(30));
                Connection connection = arena.pool.getConnection()) {
            Payment.number(1, 1).post(connection);
            Payment.number(1, 1).post(connection);

            assertThatThrownBy(() -> arena.awaitJournal(new CountDownLatch(0), 2))
                    .hasMessageContaining("once");
        }
    }
}
