package dev.waybill.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Migrations;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults of a whole server, which each test undoes. */
class ServerFaultsTest {

    /** What one run of the doctor found. */
    private record Report(JsonNode findings) {

        static Report of(String url) throws IOException {
            return new Report(DoctorTest.findings(url, "--long-transaction", "0"));
        }

        /** Asserts that there is one such finding, and returns its mend. */
        List<String> has(String level, String text) {
            List<JsonNode> found = new ArrayList<>();
            findings.forEach(found::add);
            found.removeIf(finding -> !finding.toString().contains(text));
            assertThat(found).as("%s in %s", text, findings).hasSize(1);
            assertThat(found.get(0).required("level").asText()).isEqualTo(level);
            List<String> mend = new ArrayList<>();
            found.get(0).required("mend").forEach(line -> mend.add(line.asText()));
            return mend;
        }
    }

    @Test
    void postgresSettingsAndWhatWasLeftBehind() throws Exception {
        PostgresServer server = PostgresServer.shared();
        server.restartWith("autovacuum=off", "synchronous_commit=off", "max_prepared_transactions=1");
        try (TestDatabase db = server.newDatabase()) {
            Migrations.defaults().apply(db.pool(1));
            leaveBehind(db);
            Wait.until(() -> db.number("SELECT pg_stat_get_dead_tuples('waybill_key'::regclass)") > 50_000);

            Report report = Report.of(db.url() + "&options=-c%20default_transaction_read_only=on");

            report.has("WARNING", "was prepared").forEach(db::execute);
            report.has("WARNING", "waybill_key has 50,001 dead rows").forEach(db::execute);
            report.has("PROBLEM", "Transactions are read-only");
            assertThat(report.has("PROBLEM", "autovacuum is off"))
                    .singleElement()
                    .asString()
                    .contains("autovacuum = on");
            assertThat(report.has("WARNING", "synchronous_commit is off"))
                    .singleElement()
                    .asString()
                    .contains("synchronous_commit = on");
            // Before PostgreSQL 15, statistics follow a vacuum with a delay.
            Wait.untilAsserted(() ->
                    assertThat(Report.of(db.url()).findings().toString()).doesNotContain("was prepared", "dead rows"));
        } finally {
            server.restartWith();
        }
    }

    @Test
    void aPostgresStandby() throws IOException {
        PostgresServer server = PostgresServer.shared();
        try (TestDatabase db = server.newDatabase()) {
            Migrations.defaults().apply(db.pool(1));
            Path signal =
                    Files.createFile(Path.of(db.rows("SHOW data_directory").get(0), "standby.signal"));
            try {
                server.restartWith();
                Report.of(db.url()).has("PROBLEM", "This is a standby");
            } finally {
                Files.delete(signal);
                server.restartWith();
            }
        }
    }

    @Test
    void aTransactionThatBlocksAnotherIsAProblem() throws Exception {
        String publish = "SELECT waybill_publish('a.b', 'k', '{}')";
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            Migrations.defaults().apply(db.pool(1));
            try (Connection holder = DriverManager.getConnection(db.url())) {
                holder.setAutoCommit(false);
                Jdbc.execute(holder, publish);
                CompletableFuture<Void> blocked = CompletableFuture.runAsync(() -> db.execute(publish));
                // What the doctor goes by. A lock shows in pg_locks before its session shows as waiting.
                Wait.until(() -> db.number("""
                        SELECT count(*) FROM pg_stat_activity
                        WHERE datname = current_database() AND wait_event_type = 'Lock'
                        """) == 1);

                Report.of(db.url()).has("PROBLEM", "It blocks 1 other session").forEach(db::execute);

                assertThat(blocked).succeedsWithin(Wait.DEADLINE);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Brand.class)
    void mySqlSettings(MySqlServer.Brand brand) throws IOException {
        MySqlServer server = MySqlServer.shared(brand);
        try (TestDatabase db = server.newDatabase()) {
            String flush = db.rows("SELECT @@innodb_flush_log_at_trx_commit").get(0);
            try {
                server.administer("SET GLOBAL read_only = ON, GLOBAL binlog_format = 'STATEMENT',"
                        + " GLOBAL innodb_flush_log_at_trx_commit = 2");

                Report report = Report.of(db.url());

                report.has("PROBLEM", "The server is read-only");
                report.has("PROBLEM", "binlog_format is STATEMENT, which refuses")
                        .forEach(server::administer);
                report.has("WARNING", "innodb_flush_log_at_trx_commit is 2").forEach(server::administer);
                server.administer("SET GLOBAL read_only = OFF");
                Report.of(db.url()).has("OK", "is a primary with durable commits");
            } finally {
                server.administer("SET GLOBAL read_only = OFF, GLOBAL binlog_format = 'ROW',"
                        + " GLOBAL innodb_flush_log_at_trx_commit = " + flush);
            }
        }
    }

    /** On a connection of its own, whose end hands its statistics in. */
    private static void leaveBehind(TestDatabase db) throws SQLException {
        try (Connection connection = DriverManager.getConnection(db.url())) {
            Jdbc.execute(connection, "INSERT INTO waybill_key SELECT n, 1 FROM generate_series(1, 50001) n");
            Jdbc.execute(connection, "DELETE FROM waybill_key");
            Jdbc.execute(connection, "BEGIN; PREPARE TRANSACTION 'it''s lost'");
        }
    }
}
