package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** On PostgreSQL, a transaction's settings are put back by its own commit. */
class SessionSettingsTest extends PostgresRig {

    @Test
    void noneOfPgBouncersSessionsKeepsASetting() throws IOException, SQLException {
        String url = closeLater(new PgBouncer(PostgresServer.shared(), "transaction"))
                .url(db);
        Waybill waybill = start(node(db.pool(config -> config.setJdbcUrl(url))).publishOnly());

        waybill.inTransaction(tx -> {
            tx.connection().setSchema("information_schema");
            tx.publish(event("e"));
        });

        // Open transactions each take another of the pooler's sessions.
        List<String> paths = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            Connection other = closeLater(DriverManager.getConnection(url));
            other.setAutoCommit(false);
            paths.addAll(Jdbc.rows(other, "SHOW search_path"));
        }
        assertThat(paths).containsOnly("\"$user\", public");
    }

    @Test
    void aDeferredTriggerStillSeesTheTransactionsSettings() throws SQLException {
        db.execute("""
                CREATE TABLE work (n integer);
                CREATE TABLE seen (tenant text);
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    INSERT INTO seen VALUES (current_setting('app.tenant'));
                    RETURN NULL;
                END $$;
                CREATE CONSTRAINT TRIGGER noting AFTER INSERT ON work INITIALLY DEFERRED
                FOR EACH ROW EXECUTE FUNCTION note()""");
        DataSource pool = db.pool(1);

        start(node(pool).publishOnly()).inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SET app.tenant = 'north'");
            // This fails if saving the setting has taken a snapshot.
            Jdbc.execute(tx.connection(), "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
            Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (1)");
        });

        assertThat(db.rows("SELECT tenant FROM seen")).containsExactly("north");
        assertThat(show(pool, "app.tenant")).isEmpty();
    }

    @Test
    void aLocalValueIsNotTakenForTheSessions() throws SQLException {
        DataSource pool = db.pool(config -> {
            config.setMaximumPoolSize(1);
            config.setConnectionInitSql("SET app.tenant = 'none'");
        });

        start(node(pool).publishOnly()).inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SET LOCAL app.tenant = 'north'");
            Jdbc.execute(tx.connection(), "SET app.tenant = 'south'");
        });

        assertThat(show(pool, "app.tenant")).isEqualTo("none");
    }

    @Test
    void norIsOneWhoseNameWasAParameter() throws SQLException {
        DataSource pool = db.pool(1);

        start(node(pool).publishOnly()).inTransaction(tx -> {
            Jdbc.rows(tx.connection(), "SELECT set_config(?, ?, true)", "app.tenant", "north");
            Jdbc.execute(tx.connection(), "RESET app.tenant");
        });

        try (Connection connection = pool.getConnection()) {
            assertThat(Jdbc.rows(connection, "SELECT coalesce(current_setting('app.tenant', true), '')"))
                    .containsExactly("");
        }
    }

    @Test
    void norIsAGroupsShortWaitForLocks() throws SQLException {
        Listener listener = applying("l", (event, tx) -> Jdbc.execute(tx.connection(), "SET lock_timeout = '5s'"))
                .grouped()
                .lanes(1);
        backlog(listener, events(10, 10));
        DataSource pool = db.pool(1);

        try (Waybill waybill = node(pool).listener(listener).start()) {
            awaitCount("l", 10);
        }

        assertThat(show(pool, "lock_timeout")).isEqualTo("0");
    }

    @Test
    void aSettingMayBelongToALibraryThatIsLoadedLater() throws SQLException {
        DataSource pool = db.pool(1);
        Waybill waybill = start(node(pool).publishOnly());

        waybill.inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SET auto_explain.sample_rate = 0.5");
            Jdbc.execute(tx.connection(), "LOAD 'auto_explain'");
        });

        assertThat(show(pool, "auto_explain.sample_rate")).isEqualTo("1");
    }

    private static String show(DataSource pool, String setting) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return Jdbc.rows(connection, "SHOW " + setting).get(0);
        }
    }
}
