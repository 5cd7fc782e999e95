package dev.waybill.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Migrations;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.Invocation;
import dev.waybill.cli.Shop;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault is made, found, and mended with what the doctor printed. */
@Tag("slow")
class DoctorTest {

    @Test
    void onPostgres() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            assertThat(levels(db.url())).containsEntry("schema", "PROBLEM").doesNotContainKey("delivery");
            Migrations.defaults().apply(db.pool(1));
            assertThat(levels(db.url()))
                    .hasSize(10)
                    .allSatisfy((check, level) -> assertThat(level)
                            .as("%s, on a server without fsync", check)
                            .isEqualTo(check.equals("server") ? "WARNING" : "OK"));

            db.execute("CREATE ROLE patient LOGIN");
            db.execute("REVOKE EXECUTE ON FUNCTION waybill_head FROM PUBLIC");
            db.execute("ALTER TABLE waybill_outbox SET (autovacuum_enabled = off)");
            String asPatient = db.url().replace("user=postgres", "user=patient");
            Invocation.of("migrate", "--check", "--url", asPatient).assertRefused(2, "Grant this role");
            db.execute("GRANT SELECT ON waybill_migration TO patient");
            Invocation.of("status", "--url", asPatient).assertRefused(2, "`waybill doctor` prints the grants");
            mend(db, asPatient, "grants", "vacuum", "transactions");
            assertThat(levels(asPatient)).containsEntry("cdc", "NOTE");
            assertThat(levels(asPatient, "--cdc")).containsEntry("cdc", "PROBLEM");

            endLongTransaction(db, "SELECT waybill_publish('a.b', 'k', '{}')");
        }
    }

    @Test
    void grantsThatNobodyChoseAreNamedAmongManyTables() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            Migrations.defaults().apply(db.pool(1));
            db.execute("CREATE ROLE \"Any one\"; CREATE ROLE auditor");
            db.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO \"Any one\"");
            db.execute("GRANT ALL ON ALL TABLES IN SCHEMA public TO \"Any one\", auditor");
            db.execute("GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO \"Any one\"");
            db.execute("GRANT SELECT ON waybill_log TO PUBLIC");
            db.execute("""
                    DO $$ BEGIN FOR i IN 1..500 LOOP
                        EXECUTE format('CREATE TABLE own_%s (id serial PRIMARY KEY)', i);
                    END LOOP; END $$""");

            assertThat(mends(db.url(), "grants"))
                    .satisfiesExactlyInAnyOrder(
                            sql -> assertThat(sql)
                                    .contains("waybill_outbox_seq_seq")
                                    .endsWith("FROM \"Any one\";"),
                            sql -> assertThat(sql).isEqualTo("REVOKE ALL ON waybill_log FROM PUBLIC;"));
            mend(db, db.url(), "grants");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onMySqlAndMariaDb(boolean mysql) throws Exception {
        try (TestDatabase db = (mysql ? MySqlServer.mysql() : MySqlServer.mariadb()).newDatabase()) {
            Migrations.defaults().apply(db.pool(1));
            db.execute("CREATE USER patient");
            db.execute("GRANT INSERT ON " + db.name() + ".* TO patient");
            String asPatient = db.url().replace("user=root", "user=patient");

            Invocation.of("migrate", "--check", "--url", asPatient).assertRefused(2, "Grant this role");
            assertThat(mends(asPatient, "grants"))
                    .containsExactly(
                            "GRANT DELETE, EXECUTE, SELECT, UPDATE ON `" + db.name() + "`.* TO 'patient'@'%';");
            mend(db, asPatient, "grants", "transactions");
            assertThat(levels(asPatient))
                    .containsEntry("vacuum", "OK")
                    .containsEntry("pooler", "OK")
                    .containsEntry("delivery", "OK");

            endLongTransaction(db, "CALL waybill_publish('a.b', 'k', '{}')");
            db.execute("DROP PROCEDURE waybill_publish");
            assertThat(Invocation.of("doctor", "--url", db.url()).out())
                    .contains("has lost waybill_publish", "waybill migrate");
            Invocation.of("migrate", "--check", "--url", asPatient).assertRefused(1, "has lost waybill_publish");
            assertThat(Invocation.of("migrate", "--url", db.url()).out()).startsWith("Created the lost procedures");
            assertThat(Invocation.of("migrate", "--check", "--url", asPatient).status())
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void whatAMoveLeftOutOfStepIsFoundAndANodeMendsIt(String kind) throws IOException {
        DatabaseServer server = switch (kind) {
            case "postgresql" -> PostgresServer.shared();
            case "mysql" -> MySqlServer.mysql();
            default -> MySqlServer.mariadb();
        };
        try (TestDatabase db = server.newDatabase()) {
            WaybillBuilder node = Waybill.builder(db.pool(4))
                    .listener("ledger", "a.b", (event, tx) -> {})
                    .publishOnly();
            node.start().close();
            db.execute("UPDATE waybill_cursor SET position = 7");
            db.execute("UPDATE waybill_sequencer SET low_water = 200, next_low_water = 400");

            assertThat(levels(db.url())).containsEntry("consistency", "PROBLEM");
            assertThat(findings(db.url()).toString())
                    .contains(
                            "ledger has reached position 7, but the log ends at 0",
                            "waybill_outbox is at 0, although 400 has been used");

            node.start().close();
            assertThat(levels(db.url())).containsEntry("consistency", "OK");
        }
    }

    @ParameterizedTest
    @CsvSource({"transaction, WARNING", "session, OK"})
    void aPoolersModeIsTold(String mode, String level) throws IOException {
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                PgBouncer pooler = new PgBouncer(PostgresServer.shared(), mode)) {
            String url = pooler.url(db).replace("&prepareThreshold=0", "");
            Migrations.defaults().apply(db.pool(1));

            assertThat(levels(url)).containsEntry("pooler", level).containsEntry("delivery", "OK");
            assertThat(Invocation.of("doctor", "--url", url).out()).contains(mode + " mode");
        }
    }

    @Test
    void anAbandonedInstallationShowsInDeliveryAndRetention() throws IOException {
        try (Shop shop = new Shop(PostgresServer.shared())) {
            shop.publish("e1", "k", "{}");
            shop.publish("bad2", "k", "{}");
            shop.node.close();
            shop.database.execute("SELECT waybill_publish('a.b', 'k', '{}')");
            shop.database.execute("UPDATE waybill_outbox SET published_at = now() - interval '2 hours'");
            shop.database.execute("UPDATE waybill_log SET sequenced_at = now() - interval '9 days'");
            shop.database.execute("UPDATE waybill_subscription SET attended_until = now() - interval '1 hour'");
            shop.run("retention --claims 1h --yes");

            Invocation run = shop.run("doctor");
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out())
                    .contains(
                            "1 FAILED event",
                            "No node serves ledger",
                            "an event from 2h ago",
                            "cannot be pruned, because of ledger",
                            "kept for only 1h");

            shop.run("subscriptions pause ledger");
            assertThat(shop.run("doctor").out()).contains("ledger is paused", "waybill subscriptions resume ledger");

            assertThat(shop.run("subscriptions remove ledger --yes").status()).isZero();
            assertThat(shop.run("doctor").out()).contains("No node is pruning", "waybill prune");
        }
    }

    private static void endLongTransaction(TestDatabase db, String publish) throws SQLException, IOException {
        try (Connection open = db.begin()) {
            Jdbc.execute(open, publish);
            assertThat(mends(db.url(), "transactions")).isEmpty();
            String session = Jdbc.rows(
                            open, db.url().contains("postgres") ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()")
                    .get(0);
            // InnoDB refreshes its list of transactions only when nobody has asked for a tenth of a second.
            Awaitility.await()
                    .atMost(Wait.DEADLINE)
                    .pollInterval(Duration.ofMillis(150))
                    .until(() -> !endOf(db, session).isEmpty());

            db.execute(endOf(db, session).get(0));

            Wait.until(() -> !open.isValid(5));
        }
    }

    private static List<String> endOf(TestDatabase db, String session) throws IOException {
        return mends(db.url(), "transactions", "--long-transaction", "0").stream()
                .filter(sql -> sql.matches("\\D+" + session + "\\D+"))
                .toList();
    }

    private static void mend(TestDatabase db, String url, String... checks) throws IOException {
        for (String check : checks) {
            assertThat(mends(url, check)).as(check).isNotEmpty().allSatisfy(db::execute);
        }
        assertThat(levels(url)).extractingByKeys(checks).containsOnly("OK");
        assertThat(Invocation.of("doctor", "--url", url).status()).isZero();
    }

    private static List<String> mends(String url, String check, String... options) throws IOException {
        List<String> mends = new ArrayList<>();
        for (JsonNode finding : findings(url, options)) {
            if (finding.required("check").asText().equals(check)) {
                finding.required("mend").forEach(line -> mends.add(line.asText()));
            }
        }
        return mends;
    }

    /** Each check's first finding. */
    private static Map<String, String> levels(String url, String... options) throws IOException {
        Map<String, String> levels = new TreeMap<>();
        findings(url, options)
                .forEach(finding -> levels.putIfAbsent(
                        finding.required("check").asText(),
                        finding.required("level").asText()));
        return levels;
    }

    static JsonNode findings(String url, String... options) throws IOException {
        return Invocation.of(Stream.concat(Stream.of("doctor", "--json", "--url", url), Stream.of(options))
                        .toArray(String[]::new))
                .json()
                .required("findings");
    }
}
