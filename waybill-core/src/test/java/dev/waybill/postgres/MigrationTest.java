package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Migrations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationTest extends PostgresRig {

    private static final Migrations DEFAULTS = Migrations.defaults();

    @TempDir
    Path folder;

    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @Test
    void migratingTwiceAppliesOnce() {
        DataSource pool = db.pool(2);
        assertThat(DEFAULTS.missingSql(pool)).isEqualTo(DEFAULTS.sql(Migrations.Database.POSTGRESQL, 0));
        assertThat(DEFAULTS.apply(pool)).isEqualTo(Migrations.latestVersion());
        assertThat(DEFAULTS.apply(pool)).isZero();
        assertThat(DEFAULTS.missingSql(pool)).isEmpty();
    }

    @Test
    void validateOnlyWritesNothingAndSaysWhatToRun() {
        assertThatThrownBy(() -> node().validateOnly().start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("not installed in schema public", "waybill migrate");
        assertThat(db.number("SELECT count(*) FROM pg_class WHERE relname LIKE 'waybill%'"))
                .isZero();
    }

    @Test
    void aNodeKilledInMidMigrationLeavesItToTheNext() throws Exception {
        try (Connection obstacle = db.begin()) {
            // Stops the first migrator halfway, until its session is ended.
            Jdbc.execute(obstacle, "CREATE TABLE waybill_claim (id integer)");
            Future<Waybill> killed = inBackground(() -> node().start());
            awaitLockWait();
            String victim = db.rows("SELECT pid FROM pg_stat_activity WHERE wait_event = 'transactionid'")
                    .get(0);
            Future<List<Waybill>> others =
                    inBackground(() -> inParallel(9, n -> start(node(db.pool(3)).listener(applying("l")))));
            Wait.until(() -> db.number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'advisory'") == 9);

            db.execute("SELECT pg_terminate_backend(" + victim + ", 5000)");
            obstacle.rollback();

            assertThatThrownBy(killed::get).hasCauseInstanceOf(WaybillException.class);
            publish(others.get().get(0), event("e"));
        }
        awaitApplied("l", "e");
        assertThat(db.rows("SELECT version FROM waybill_migration")).hasSize(Migrations.latestVersion());
    }

    @Test
    void aRoleThatMayNotRunDdlIsToldWhatToRunAndThenWorks() {
        String role = db.name() + "_app";
        PostgresServer.shared().administer("CREATE ROLE " + role + " LOGIN");
        db.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
        DataSource limited = db.pool(config -> config.setJdbcUrl(db.url().replace("user=postgres", "user=" + role)));

        assertThatThrownBy(() -> node(limited).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("may not migrate", "waybill migrate --print");

        DEFAULTS.apply(db.pool(1));
        assertThatThrownBy(() -> node(limited).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("Grant this role");

        db.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + role);
        publish(start(node(limited).listener(applying("l"))), event("e", "k"));
        awaitApplied("l", "e");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewInstallationInheritsNoDefaultPrivileges(boolean printed) {
        String role = db.name() + "_anon";
        PostgresServer.shared().administer("CREATE ROLE " + role + " LOGIN");
        for (String kind : List.of("TABLES", "SEQUENCES", "FUNCTIONS")) {
            db.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON " + kind + " TO " + role);
        }
        db.execute("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC");
        db.execute("CREATE TABLE waybill_of_the_application (id serial)");

        if (printed) {
            db.execute("DO $all$ BEGIN EXECUTE $sql$" + DEFAULTS.sql(Migrations.Database.POSTGRESQL, 0)
                    + "$sql$; END $all$");
        } else {
            DEFAULTS.apply(db.pool(1));
        }

        assertThat(db.rows("""
                SELECT relname FROM pg_class WHERE relname LIKE 'waybill%' AND relkind IN ('r', 'S')
                  AND has_table_privilege(?, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE')""", role))
                .containsExactlyInAnyOrder("waybill_of_the_application", "waybill_of_the_application_id_seq");
        assertThat(db.rows("SELECT proname FROM pg_proc, aclexplode(proacl) WHERE grantee = ?::regrole", role))
                .isEmpty();
        assertThatThrownBy(() -> db.execute("SET LOCAL ROLE " + role + "; SELECT waybill_publish('a.b', 'k', '{}')"))
                .rootCause()
                .hasMessageContaining("permission denied");
    }

    @Test
    void aRoleThatCouldUseTheFirstSchemaCanUseEveryLaterTable() throws SQLException {
        String role = db.name() + "_old";
        PostgresServer.shared().administer("CREATE ROLE " + role);
        installSchemaOne();
        db.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + role);

        DEFAULTS.apply(db.pool(1));

        assertThat(db.rows("""
                SELECT relname, privilege FROM pg_class, unnest('{SELECT, INSERT, UPDATE, DELETE}'::text[]) privilege
                WHERE relname LIKE 'waybill%' AND relkind = 'r' AND NOT has_table_privilege(?, oid, privilege)""", role)).isEmpty();
    }

    @Test
    void aLostFunctionIsNamed() {
        DEFAULTS.apply(db.pool(1));
        db.execute("DROP FUNCTION waybill_sequence");

        assertThatThrownBy(() -> node().start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("has lost waybill_sequence", "backup");
    }

    @Test
    void aNewerSchemaIsUsedOnlyWhileItAllowsThisRelease() {
        DEFAULTS.apply(db.pool(1));
        int next = Migrations.latestVersion() + 1;
        db.execute("INSERT INTO waybill_migration VALUES (?, ?)", next, next - 1);
        publish(start(applying("l")), event("e"));
        awaitApplied("l", "e");

        db.execute("INSERT INTO waybill_migration VALUES (?, ?)", next + 1, next);
        assertThatThrownBy(() -> node().start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("newer than this release", "Upgrade Waybill");
    }

    @Test
    void printedSqlRunsUnderFlyway() throws IOException {
        Files.writeString(folder.resolve("V1__waybill.sql"), DEFAULTS.sql(Migrations.Database.POSTGRESQL, 0));
        Flyway.configure()
                .dataSource(db.pool(3))
                .locations("filesystem:" + folder)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();

        publish(start(node().validateOnly().listener(applying("l"))), event("e"));
        awaitApplied("l", "e");
    }

    @Test
    void printedSqlRunsUnderLiquibase() throws Exception {
        System.setProperty("liquibase.analytics.enabled", "false");
        Files.writeString(
                folder.resolve("changelog.sql"),
                "--liquibase formatted sql\n--changeset waybill:1 splitStatements:false\n"
                        + DEFAULTS.sql(Migrations.Database.POSTGRESQL, 0));
        try (Liquibase liquibase =
                new Liquibase("changelog.sql", new DirectoryResourceAccessor(folder), new JdbcConnection(db.begin()))) {
            liquibase.update("");
        }

        publish(start(node().validateOnly().listener(applying("l"))), event("e"));
        awaitApplied("l", "e");
    }

    @Test
    void installationsInOneDatabaseShareNothing() throws Exception {
        String longestPrefix = "p".repeat(29) + "_";
        Waybill plain = start(applying("plain"));
        Waybill prefixed = start(node().prefix(longestPrefix).listener(applying("prefixed")));
        Waybill elsewhere = start(node().schema("My waybill_app").listener(applying("elsewhere")));

        try (Connection holder = db.begin()) {
            plain.publish(holder, event("same", "k"));
            Jdbc.execute(holder, "SELECT pg_advisory_xact_lock(1463966001, 'waybill_log'::regclass::oid::integer)");
            publish(prefixed, event("same", "k"));
            publish(elsewhere, event("same", "k"));
            awaitApplied("prefixed", "same");
            awaitApplied("elsewhere", "same");
            holder.commit();
        }

        awaitApplied("plain", "same");
        assertThat(db.rows("SELECT DISTINCT version FROM effect")).containsExactly("1");
        assertThat(db.number(
                        "SELECT count(DISTINCT c) FROM unnest(ARRAY[waybill_channel(), %schannel(), \"My waybill_app\".waybill_channel()]) c"
                                .formatted(longestPrefix)))
                .isEqualTo(3);
    }

    @Test
    void anInstallationIsFoundFurtherAlongTheSearchPath() {
        DEFAULTS.apply(db.pool(1));
        db.execute("CREATE SCHEMA postgres");
        assertThat(DEFAULTS.apply(db.pool(1))).isZero();
    }

    @Test
    void aDatabaseThatIsNotUtf8IsRefused() {
        TestDatabase latin = closeLater(PostgresServer.shared().newDatabase("ENCODING 'LATIN1' TEMPLATE template0"));
        assertThatThrownBy(() -> node(latin.pool(2)).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("LATIN1", "UTF8");
    }
}
