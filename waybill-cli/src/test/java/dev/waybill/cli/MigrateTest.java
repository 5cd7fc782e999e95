package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Migrations;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MigrateTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @Test
    void installsOnceAndThenHasNothingToDo() throws IOException {
        Invocation first = migrate();
        Invocation second = migrate("--json");

        assertThat(first.status()).isZero();
        assertThat(first.out()).contains("The schema is at version " + Migrations.latestVersion());
        assertThat(logTables()).containsExactly("public waybill_log");
        assertThat(second.status()).isZero();
        assertThat(second.json().required("applied").asInt()).isZero();
    }

    @Test
    void installsInTheGivenSchemaWithTheGivenPrefix() {
        assertThat(migrate("--schema", "events", "--prefix", "wb_").status()).isZero();

        assertThat(logTables()).containsExactly("events wb_log");
        assertThat(migrate("--check", "--schema", "events", "--prefix", "wb_").status())
                .isZero();
        assertThat(migrate("--check").status()).isEqualTo(1);
    }

    @Test
    void checkFailsUntilTheSchemaFitsAndChangesNothing() throws IOException {
        migrate("--check").assertRefused(1, "Waybill is not installed");
        Invocation before = migrate("--check", "--json");
        assertThat(before.status()).isEqualTo(1);
        assertThat(before.json().required("fits").asBoolean()).isFalse();
        assertThat(logTables()).isEmpty();

        migrate();

        Invocation after = migrate("--check", "--json");
        assertThat(after.status()).isZero();
        assertThat(after.json().required("fits").asBoolean()).isTrue();
    }

    @Test
    void aSchemaTooNewForThisReleaseIsRefused() {
        migrate();
        database.execute("INSERT INTO waybill_migration (version, oldest_code) VALUES (99, 99)");

        migrate("--check").assertRefused(1, "Upgrade Waybill");
        migrate().assertRefused(2, "Upgrade Waybill");
    }

    @Test
    void sqlPrintedWithoutADatabaseInstallsTheSchema() throws SQLException {
        Invocation printed = Invocation.of("migrate", "--print", "--schema", "events");
        try (Connection connection = database.begin();
                Statement statement = connection.createStatement()) {
            statement.execute(printed.out());
            connection.commit();
        }

        assertThat(printed.status()).isZero();
        assertThat(migrate("--check", "--schema", "events").status()).isZero();
    }

    @Test
    void printWithADatabaseShowsOnlyWhatIsMissing() throws IOException {
        assertThat(migrate("--print", "--json").json().required("sql").asText()).contains("CREATE TABLE");
        assertThat(logTables()).isEmpty();

        migrate();

        assertThat(migrate("--print"))
                .extracting(Invocation::status, Invocation::out)
                .containsExactly(0, "");
    }

    @Test
    void theEnvironmentNamesTheDatabaseAndTheUser() {
        database.execute("CREATE ROLE visitor LOGIN");
        database.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
        String url = database.url().replace("user=postgres&", "");

        Invocation.in(Map.of("WAYBILL_URL", url, "WAYBILL_USER", "visitor"), "migrate")
                .assertRefused(2, "this role may not migrate");
        Invocation.in(Map.of("WAYBILL_URL", url, "WAYBILL_USER", "stranger"), "migrate")
                .assertRefused(2, "stranger");
        assertThat(Invocation.in(Map.of("WAYBILL_URL", url, "WAYBILL_USER", "postgres"), "migrate")
                        .status())
                .isZero();
    }

    @Test
    void theOptionOverridesTheEnvironment() {
        Map<String, String> environment = Map.of("WAYBILL_URL", "nonsense", "WAYBILL_USER", "stranger");

        assertThat(Invocation.in(environment, "migrate", "--url", database.url())
                        .status())
                .isZero();
    }

    @Test
    void theServersErrorDoesNotEchoAMisplacedPassword() {
        Invocation run = Invocation.of("migrate", "--url", database.url().replace("?", ";password=hunter2?"));

        run.assertRefused(2, "does not exist");
        assertThat(run.err()).doesNotContain("hunter2");
    }

    private Invocation migrate(String... options) {
        return Invocation.of(Stream.concat(Stream.of("migrate", "--url", database.url()), Stream.of(options))
                .toArray(String[]::new));
    }

    private List<String> logTables() {
        return database.rows(
                "SELECT schemaname, tablename FROM pg_tables WHERE tablename IN ('waybill_log', 'wb_log')");
    }
}
