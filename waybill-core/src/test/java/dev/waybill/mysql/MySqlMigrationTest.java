package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.ExternalListener;
import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.contract.Engine;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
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

class MySqlMigrationTest extends MySqlRig {
    private static final Migrations DEFAULTS = Migrations.defaults();
    private static final String PRINTED = DEFAULTS.sql(Migrations.Database.MYSQL, 0);

    @TempDir
    Path folder;

    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @Test
    void migratingTwiceAppliesOnce() {
        DataSource pool = db.pool(2);
        assertThatThrownBy(() -> DEFAULTS.validate(pool))
                .hasMessageContaining("not installed in database " + db.name());
        assertThat(DEFAULTS.missingSql(pool))
                .isEqualTo(DEFAULTS.inSchema(db.name()).sql(Migrations.Database.MYSQL, 0));

        assertThat(DEFAULTS.apply(pool)).isEqualTo(Migrations.latestVersion());
        assertThat(DEFAULTS.apply(pool)).isZero();
        assertThat(DEFAULTS.missingSql(pool)).isEmpty();
    }

    @Test
    void aNodeKilledInMidMigrationLeavesItToTheNext() throws Exception {
        DEFAULTS.apply(db.pool(1));
        db.execute("DELETE FROM waybill_migration");
        db.execute("DELETE FROM waybill_key_guard WHERE id > 100");
        db.execute("DROP TABLE waybill_log");
        db.execute("DROP PROCEDURE waybill_take");
        try (Connection obstacle = db.begin()) {
            // Stops the first migrator halfway, until its session is ended.
            Jdbc.execute(obstacle, "SELECT * FROM waybill_sequencer FOR UPDATE");
            Future<Waybill> killed = inBackground(() -> node().start());
            awaitLockWait();
            String victim = sessions("INSERT INTO % VALUES (1, 0, 0, 0)").get(0);
            Future<List<Waybill>> others =
                    inBackground(() -> inParallel(9, n -> start(node(db.pool(3)).listener(applying("l")))));
            Wait.until(() -> sessions("SELECT GET_LOCK").size() == 9);
            server().kill(victim);
            assertThatThrownBy(killed::get).hasCauseInstanceOf(WaybillException.class);
            obstacle.rollback();

            publish(others.get().get(0), event("e", "k"));
        }

        awaitApplied("l", "e");
        assertThat(db.rows("SELECT version FROM waybill_migration")).hasSize(Migrations.latestVersion());
        assertThat(db.number("SELECT count(*) FROM waybill_key_guard")).isEqualTo(4096);
    }

    @Test
    void aUserThatMayNotRunDdlIsToldWhatToRunAndThenWorks() {
        DataSource withoutExecute = asUserWith("SELECT, INSERT, UPDATE, DELETE");
        assertThatThrownBy(() -> node(withoutExecute).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("may not migrate", "waybill migrate --print");

        DEFAULTS.apply(asUserWith("SELECT, INSERT, UPDATE, CREATE, ALTER, CREATE ROUTINE, ALTER ROUTINE"));
        assertThatThrownBy(() -> node(withoutExecute).listener(applying("l")).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Grant this role", "EXECUTE");

        Waybill waybill = start(node(asUserWith("SELECT, INSERT, UPDATE, DELETE, EXECUTE"))
                .logRetention(Duration.ZERO)
                .listener(applying("l"))
                .listener(ExternalListener.named("x").on(TYPE, byte[].class, event -> {})));
        waybill.inTransaction(
                tx -> tx.publishAll(List.of(event("a", "k"), event("b", "k").scheduledAfter(Duration.ZERO))));
        awaitOnceInOrder("l", 2);
        waybill.operations().prune();
        assertThat(waybill.operations().trace("a").events()).isEmpty();
        assertThat(waybill.operations().status().health().healthy()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void proceduresThatADumpLeftOutAreMissedAndCreatedAgain(boolean printed) throws IOException {
        DataSource owner = db.pool(2);
        DEFAULTS.apply(owner);
        db.rows("SELECT routine_name FROM information_schema.routines WHERE routine_schema = DATABASE()")
                .forEach(name -> db.execute("DROP PROCEDURE " + name));

        assertThatThrownBy(() -> DEFAULTS.validate(asUserWith("SELECT, INSERT, UPDATE, DELETE, EXECUTE")))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("has lost waybill_", "waybill migrate");
        if (printed) {
            server().runScript(db, Files.writeString(folder.resolve("lost.sql"), DEFAULTS.missingSql(owner)));
        } else {
            assertThat(DEFAULTS.apply(owner)).isZero();
        }

        assertWorksAsItIs();
    }

    @Test
    void anUpgradeDropsNoProcedureThatARunningNodePublishesWith() {
        assertThat(DEFAULTS.sql(Migrations.Database.MYSQL, 1))
                .containsPattern("DROP PROCEDURE IF EXISTS waybill_publish_full ")
                .doesNotContainPattern(
                        "DROP PROCEDURE IF EXISTS waybill_(append|append_one|take_back|tally|own_tally) ");
    }

    @Test
    void aNewerSchemaThatRulesThisReleaseOutIsRefused() {
        DEFAULTS.apply(db.pool(1));
        db.execute("INSERT INTO waybill_migration VALUES (1000, 1000, NOW())");

        assertThatThrownBy(() -> node().start())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("newer than this release");
    }

    @Test
    void printedSqlRunsUnderFlyway() throws IOException {
        Files.writeString(folder.resolve("V1__waybill.sql"), PRINTED);
        Flyway.configure()
                .dataSource(db.pool(3))
                .locations("filesystem:" + folder)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();

        assertWorksAsItIs();
    }

    @Test
    void printedSqlRunsUnderLiquibase() throws Exception {
        System.setProperty("liquibase.analytics.enabled", "false");
        Files.writeString(
                folder.resolve("changelog.sql"),
                "--liquibase formatted sql\n--changeset waybill:1 endDelimiter:// stripComments:false\n"
                        + PRINTED.replaceAll("(?m)^DELIMITER .*$", ""));
        try (Liquibase liquibase =
                new Liquibase("changelog.sql", new DirectoryResourceAccessor(folder), new JdbcConnection(db.begin()))) {
            liquibase.update("");
        }

        assertWorksAsItIs();
    }

    @Test
    void printedSqlRunsTwiceInTheCommandLineClient() throws IOException {
        Path script = Files.writeString(folder.resolve("waybill.sql"), PRINTED);
        server().runScript(db, script);
        server().runScript(db, script);

        assertWorksAsItIs();
    }

    @Test
    void installationsOnOneServerShareNothing() throws Exception {
        String other = "My waybill_" + db.name();
        closeLater((AutoCloseable) () -> server().administer("DROP DATABASE `" + other + "`"));
        Waybill plain = start(applying("plain"));
        Waybill prefixed = start(node().prefix("p".repeat(29) + "_").listener(applying("prefixed")));
        Waybill elsewhere = start(node().schema(other).listener(applying("elsewhere")));

        try (Connection holder = db.begin()) {
            plain.publish(holder, event("same", "k"));
            Jdbc.execute(holder, "SELECT * FROM waybill_sequencer, waybill_lock FOR UPDATE");
            publish(prefixed, event("same", "k"));
            elsewhere.inTransaction(tx -> tx.publishAll(List.of(event("same", "k"), event("same", "k"))));
            awaitApplied("prefixed", "same");
            awaitApplied("elsewhere", "same");
            assertThat(elsewhere.operations().status().tableBytes()).containsKey("log");
            holder.commit();
        }

        awaitApplied("plain", "same");
        assertThat(db.rows("SELECT DISTINCT version FROM effect")).containsExactly("1");
    }

    @Test
    void whatTheServerCannotDoIsRefusedAtTheStart() {
        DataSource nowhere = db.pool(config -> config.setJdbcUrl(server().url("", server().port())));
        assertThatThrownBy(() -> node(nowhere).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("in no database");
        assertThatThrownBy(
                        () -> node(withSession("binlog_format = 'STATEMENT'")).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("binlog_format", "ROW");
        List<String> harmful = new ArrayList<>(List.of("sql_select_limit = 1000", "completion_type = 'CHAIN'"));
        if (engine == Engine.MARIADB) {
            harmful.add("sql_mode = 'EMPTY_STRING_IS_NULL'");
        }
        for (String setting : harmful) {
            assertThatThrownBy(() -> node(withSession(setting)).start())
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining(setting.split(" ", 2)[0]);
        }
    }

    @Test
    void aSmallPacketLimitIsKeptToOrNamed() {
        server().administer("SET GLOBAL max_allowed_packet = 4194304");
        closeLater((AutoCloseable) () -> server().administer("SET GLOBAL max_allowed_packet = 67108864"));
        assertThatThrownBy(() -> node().maxPayloadBytes(2 << 20).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("max_allowed_packet of 5M");

        // Zeros are what a driver must escape.
        NewEvent largest = NewEvent.bytes(TYPE, "application/octet-stream", new byte[1 << 20]);
        start(applying("l")).inTransaction(tx -> tx.publishAll(Collections.nCopies(10, largest)));

        awaitOnceInOrder("l", 10);
    }

    private List<String> sessions(String statement) {
        return db.rows(
                "SELECT id FROM information_schema.processlist WHERE info LIKE ? AND id <> CONNECTION_ID()",
                "%" + statement + "%");
    }

    private void assertWorksAsItIs() {
        publish(start(node().validateOnly().listener(applying("l"))), event("java", "k"));
        db.execute("CALL waybill_publish_full(?, 'k', ?, 'sql', NULL, NULL)", TYPE, "[".repeat(150) + "]".repeat(150));
        awaitApplied("l", "java", "sql");
    }
}
