package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Failures;
import dev.waybill.Listener;
import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How many rows Waybill's queries read, by the server's own counters. */
@Tag("slow")
class ScanCostTest extends PostgresRig {

    private static final List<String> GROWING = List.of("outbox", "log", "pending", "claim", "key");

    private HikariDataSource pool;

    @BeforeEach
    void analyseEmptyTables() {
        pool = db.pool(config -> config.addDataSourceProperty("ApplicationName", "measured"));
        Migrations.defaults().apply(pool);
        GROWING.forEach(table -> db.execute("ALTER TABLE waybill_" + table + " SET (autovacuum_enabled = false)"));
        db.execute("VACUUM ANALYZE");
    }

    @Test
    void statisticsTakenOnEmptyTablesCauseNoScans() {
        AtomicBoolean broken = new AtomicBoolean(true);
        Listener listener = applying("l", (event, tx) -> {
            if (broken.get() && event.version() == 2 && event.key().endsWith("0")) {
                throw new PermanentFailure("broken");
            }
        });
        try (Waybill waybill = node(pool).listener(listener.lanes(1)).start()) {
            List<NewEvent> events = events(4000, 200);
            for (int from = 0; from < events.size(); from += 20) {
                List<NewEvent> some = events.subList(from, from + 20);
                waybill.inTransaction(tx -> tx.publishAll(some));
            }
            awaitCount("l", 4000 - 20 * 19);
            broken.set(false);
            waybill.operations().failed("l", 100).forEach(waybill.operations()::retry);
            awaitCount("l", 4000);
        }

        // A scan of any of these tables per event, or per call, would read hundreds of rows per event.
        GROWING.forEach(table -> assertThat(rowsRead(table) / 4000.0).as(table).isLessThan(10));
    }

    @Test
    void aLongSnapshotDoesNotMakeTheSequencerWadeThroughDeletedRows() throws SQLException {
        int rounds = 100;
        try (Connection report = db.begin();
                Waybill waybill = node(pool).listener(applying("l").grouped()).start()) {
            report.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Jdbc.execute(report, "SELECT count(*) FROM effect");
            for (int round = 1; round <= rounds; round++) {
                waybill.inTransaction(tx -> tx.publishAll(Collections.nCopies(250, NewEvent.json(TYPE, "{}"))));
                awaitCount("l", round * 250);
            }
        }

        // From the start of the index each time, it would be a hundred per event.
        assertThat(rowsRead("outbox") / (rounds * 250.0)).isBetween(1.0, 20.0);
    }

    @Test
    void aLongSnapshotDoesNotMakeWorkersWadeThroughOldCursors() throws SQLException {
        try (Connection report = db.begin();
                Waybill waybill = node(pool).listener(applying("l").lanes(1)).start()) {
            report.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Jdbc.execute(report, "SELECT count(*) FROM effect");
            waybill.inTransaction(tx -> tx.publishAll(events(5000, 10)));
            awaitCount("l", 5000);
        }

        // These are index entries, each of which leads to a page of versions. All of them each time would be fifty.
        assertThat(rowsRead("cursor") / 5000.0).isBetween(1.0, 8.0);
    }

    @Test
    void statisticsTakenWhileOneKeyHasALongQueueCauseNoScans() {
        AtomicBoolean broken = new AtomicBoolean(true);
        Listener listener = failingWhile(broken, "l").lanes(1);
        try (Waybill waybill = node(pool).listener(listener).start()) {
            publish(waybill, event("bad", "hot"));
            waybill.inTransaction(tx -> tx.publishAll(
                    Collections.nCopies(3000, NewEvent.json(TYPE, "{}").withKey("hot"))));
            awaitFailed(waybill, "l");
            Wait.until(() -> db.number("SELECT position FROM waybill_cursor") == 3001);
            db.execute("ANALYZE waybill_pending");

            waybill.inTransaction(tx -> tx.publishAll(events(1000, 1000)));
            awaitCount("l", 1000);
            broken.set(false);
            waybill.operations().retry(Failures.all());
            awaitCount("l", 4001);
        }

        assertThat(rowsRead("pending") / 4000.0).isLessThan(20);
    }

    /** A session reports its counters when it ends. */
    private long rowsRead(String table) {
        pool.close();
        Wait.until(() -> db.number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'measured'") == 0);
        String rowsRead = """
                SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
                FROM pg_stat_user_tables t WHERE relname = ?""";
        Wait.until(() -> db.number("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relname = 'waybill_log'")
                == db.number("SELECT max(position) FROM waybill_log"));
        return db.number(rowsRead, "waybill_" + table);
    }
}
