package dev.waybill.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Migrations;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An upgrade that meets a long transaction. */
@Tag("slow")
class MigrationLocksTest extends Contract {

    @TempDir
    Path folder;

    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @BeforeEach
    void install() throws SQLException {
        installSchemaOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongPublisherHoldsUpTheMigrationButNoOtherPublisher(boolean printed) throws Exception {
        try (Connection open = db.begin()) {
            publishIn(open, "long");
            Future<?> migration = migrateUntilItWaits(printed ? () -> run(script()) : this::apply);

            publishPromptly("other");

            assertThat(migration).isNotDone();
            open.commit();
            migration.get();
        }
        Migrations.defaults().validate(db.pool(1));
        assertThat(db.rows("SELECT event_id FROM waybill_outbox ORDER BY seq")).containsExactly("long", "other");
    }

    @Test
    void aTransactionThatTakesItsLocksInAnotherOrderIsNoDeadlocksVictim() throws Exception {
        try (Connection open = db.begin()) {
            Jdbc.execute(open, "SELECT * FROM waybill_pending FOR UPDATE");
            Future<?> migration = migrateUntilItWaits(this::apply);

            Jdbc.execute(open, "SELECT * FROM waybill_subscription, waybill_cursor FOR UPDATE");
            publishIn(open, "long");
            publishPromptly("other");

            open.commit();
            migration.get();
        }
        assertThat(db.rows("SELECT event_id FROM waybill_outbox ORDER BY seq")).containsExactly("long", "other");
    }

    @Test
    void aMigrationThatGetsNoLockGivesUpAndCanBeRunAgain() throws Exception {
        String impatient = script().replace("'60' SECOND", "'1' SECOND");
        try (Connection open = db.begin()) {
            publishIn(open, "long");

            assertThatThrownBy(() -> inBackground(() -> run(impatient)).get(10, SECONDS))
                    .isInstanceOf(ExecutionException.class)
                    .hasMessageContainingAll("long transaction", "migrate again");

            publishPromptly("other");
        }
        assertThat(apply()).isEqualTo(Migrations.latestVersion() - 1);
    }

    private Future<?> migrateUntilItWaits(Callable<?> migrate) {
        Future<?> migration = inBackground(migrate);
        if (engine == Engine.POSTGRESQL) {
            awaitLockWait();
        } else {
            Wait.until(() -> db.number("""
                    SELECT count(*) FROM information_schema.processlist
                    WHERE db = DATABASE() AND state = 'Waiting for table metadata lock'""") > 0);
        }
        return migration;
    }

    private void publishPromptly(String id) throws Exception {
        Future<?> published = inBackground(() -> db.rows(engine.sql.longPublishCall(), TYPE, null, "{}", id, null));
        published.get(2, SECONDS);
    }

    /** With an id of its own, so that it uses the claims, which the migration alters. */
    private void publishIn(Connection transaction, String id) throws SQLException {
        Jdbc.execute(transaction, engine.sql.longPublishCall(), TYPE, null, "{}", id, null);
    }

    private int apply() {
        return Migrations.defaults().apply(db.pool(1));
    }

    private String script() {
        return Migrations.defaults().missingSql(db.pool(1));
    }

    private Void run(String script) throws IOException, SQLException {
        if (db.server() instanceof MySqlServer server) {
            server.runScript(db, Files.writeString(folder.resolve("upgrade.sql"), script));
            return null;
        }
        try (Connection connection = db.begin();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
            connection.commit();
            return null;
        }
    }
}
