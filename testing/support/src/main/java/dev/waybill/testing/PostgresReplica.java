package dev.waybill.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A streaming standby, made from a base backup. */
final class PostgresReplica extends Replica {

    private static final String ADDRESS = "postgresql://postgres@127.0.0.1:";

    private final PostgresServer primary;
    private final PostgresServer standby = new PostgresServer();

    PostgresReplica(PostgresServer primary) throws IOException {
        super(primary);
        this.primary = primary;
        standby.run("pg_basebackup", "-D", "data", "-d", ADDRESS + primary.port(), "--checkpoint=fast", "--no-sync");
        Files.createFile(standby.data().resolve("standby.signal"));
        standby.startWith("primary_conninfo=" + ADDRESS + link.port());
    }

    @Override
    public void catchUp() {
        String written = ask("SELECT pg_current_wal_flush_lsn()");
        awaitStandby("flush_lsn >= '" + written + "'");
    }

    @Override
    public void makeSynchronous() {
        primary.administer("ALTER SYSTEM SET synchronous_standby_names = '*'");
        primary.administer("SELECT pg_reload_conf()");
        awaitStandby("sync_state = 'sync'");
        // Commits wait only once the checkpointer has read the setting, which it does before a checkpoint.
        primary.administer("CHECKPOINT");
        catchUp();
    }

    @Override
    public void promote() throws IOException {
        standby.crash();
        swap(primary.data(), standby.data());
        primary.start();
        primary.run("pg_ctl", "-D", "data", "-w", "promote");
    }

    @Override
    public DatabaseServer recoverOldPrimary() {
        standby.startWith();
        return standby;
    }

    @Override
    public void close() throws IOException {
        link.close();
        standby.remove();
    }

    private void awaitStandby(String condition) {
        Wait.until(() -> !ask("SELECT count(*) FROM pg_stat_replication WHERE application_name = 'walreceiver' AND "
                        + condition)
                .equals("0"));
    }

    private String ask(String sql) {
        try (Connection connection = DriverManager.getConnection(primary.url("postgres", primary.port()))) {
            return Jdbc.rows(connection, sql).get(0);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
