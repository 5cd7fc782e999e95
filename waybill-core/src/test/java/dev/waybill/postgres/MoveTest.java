package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Moves to another database that bring the rows, and not the sequences' latest values. */
@Tag("slow")
class MoveTest extends PostgresRig {

    private static final String PUBLISH = "SELECT waybill_publish('" + TYPE + "', ?, '{}')";

    /** As under VACUUM FULL. A new outbox's first publish checks every sequence. */
    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @Test
    void aLockOnAnotherNumberedTableStopsNoEvent() throws SQLException {
        Waybill waybill = start(applying("l"));
        try (Connection maintenance = db.begin()) {
            Jdbc.execute(maintenance, "LOCK TABLE waybill_stale");

            Future<?> publishing = inBackground(() -> waybill.fromTransaction(tx -> tx.publish(event("e"))));

            awaitApplied("l", "e");
            Wait.until(publishing::isDone);
        }
    }

    @Test
    void everyTableHasAPrimaryKeyWithoutAGeneratedColumn() {
        Migrations.defaults().apply(db.pool(1));

        assertThat(db.rows("""
                SELECT relname, (
                    SELECT bool_and(attgenerated = '') FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
                    WHERE indrelid = c.oid AND indisprimary)
                FROM pg_class c WHERE relkind = 'r' AND relname LIKE 'waybill%'""")).hasSizeGreaterThan(15).allMatch(table -> table.endsWith(" t"));
    }

    @Test
    void aCutOverByLogicalReplication() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        try (Waybill first = start(failingWhile(broken, "ledger"), applying("gone"))) {
            first.inTransaction(tx -> tx.publishAll(events(300, 3)));
            awaitRest();
        }
        Waybill old = start(failingWhile(broken, "ledger"));
        db.execute("UPDATE waybill_subscription SET attended_until = NULL WHERE name = 'gone'");
        old.operations().remove("gone");
        TestDatabase target = closeLater(PostgresServer.shared().copySchema(db));
        db.execute("CREATE PUBLICATION move FOR ALL TABLES");
        // On one server, CREATE SUBSCRIPTION would wait for itself while it made the slot.
        db.execute("SELECT pg_create_logical_replication_slot('move', 'pgoutput')");
        target.execute("CREATE SUBSCRIPTION move CONNECTION 'host=127.0.0.1 user=postgres port=%d dbname=%s'"
                        .formatted(db.server().port(), db.name())
                + " PUBLICATION move WITH (create_slot = false)");
        Instant later = Instant.now().plusSeconds(3600);
        try {
            for (int round = 0; round < 3; round++) {
                old.inTransaction(tx -> tx.publishAll(unnamed(200)));
                awaitRest();
            }
            publish(old, event("bad", "held"), event("behind", "held"));
            awaitFailed(old, "ledger");
            publish(
                    old,
                    event("due-1", "due").scheduledAt(later),
                    event("due-2", "due").scheduledAt(later));
            old.operations().pause("ledger");
            old.inTransaction(tx -> tx.publishAll(unnamed(30)));
            old.close();
            db.execute(PUBLISH + " FROM generate_series(1, 5)", "k0");
            assertThat(db.number("SELECT low_water FROM waybill_sequencer")).isPositive();

            String end = db.rows("SELECT pg_current_wal_lsn()").get(0);
            Wait.until(() ->
                    target.number("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r')") == 0
                            && db.number(
                                            "SELECT count(*) FROM pg_stat_replication WHERE application_name = 'move' AND replay_lsn >= ?::pg_lsn",
                                            end)
                                    == 1);
        } finally {
            target.execute("DROP SUBSCRIPTION move");
        }

        db = target;
        db.execute("SELECT setval('effect_n_seq', max(n)) FROM effect");
        DataSource application = withDocumentedGrants();
        try (Connection connection = application.getConnection()) {
            Jdbc.execute(connection, PUBLISH, "k0");
        }
        broken.set(false);
        Waybill moved = start(node(application)
                .validateOnly()
                .listener(failingWhile(broken, "ledger"))
                .listener(applying("new").startFrom(StartFrom.beginning())));
        publish(moved, event("after", "k0"), event("due-3", "due").scheduledAt(later));
        Operations operations = moved.operations();
        operations.resume("ledger");
        operations.retry(awaitFailed(moved, "ledger"));
        db.execute("UPDATE waybill_scheduled SET due_at = due_at - interval '1 hour'");
        db.execute("SELECT waybill_notify('survey')");

        for (String listener : List.of("ledger", "new")) {
            awaitOnceInOrder(listener, 300 + 600 + 2 + 30 + 5 + 2 + 3);
            assertThat(applied(listener)).containsSubsequence("due-1", "due-2", "due-3");
        }
    }

    @Test
    void publishersInSqlMendTheSequenceTogetherAndWaitForNoCommit() throws Exception {
        backlog(applying("l"), events(40, 8));
        restartSequences();
        DataSource application = withDocumentedGrants();
        CyclicBarrier all = new CyclicBarrier(8);

        inParallel(8, number -> {
            try (Connection connection = application.getConnection()) {
                connection.setAutoCommit(false);
                all.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
                Jdbc.execute(connection, PUBLISH, "k" + number);
                all.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
                connection.commit();
            }
            return number;
        });

        start(applying("l"));
        awaitOnceInOrder("l", 48);
    }

    /** As when a dump seeds the new database, and replication brings what happened since. */
    @Test
    void aSequenceThatWasCopiedTooEarlyIsMended() throws SQLException {
        backlog(applying("l"), events(10, 1));
        db = closeLater(PostgresServer.shared().dumpAndRestore(db));
        db.execute("UPDATE waybill_sequencer SET low_water = 0, next_low_water = 500, next_after = '4000000000'");
        db.execute("SELECT setval('waybill_outbox_seq_seq', 3)");

        try (Connection connection = db.begin()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            Jdbc.execute(connection, PUBLISH, "k0");
            connection.commit();
        }

        assertThat(db.number("SELECT max(seq) FROM waybill_outbox")).isEqualTo(501);
        start(applying("l"));
        awaitOnceInOrder("l", 11);
        assertThat(db.rows("SELECT next_after < pg_current_xact_id() FROM waybill_sequencer"))
                .containsExactly("t");
    }

    /** A table that gets an identity column later fails this until it is mended too. */
    @Test
    void everyIdentityColumnIsMendedBeforeItNumbersARow() {
        Waybill waybill = start(node().listener(applying("l")).publishOnly());
        publish(waybill, event("now"), event("later").scheduledAt(Instant.now().plusSeconds(3600)));
        waybill.operations().pause("l");
        waybill.close();
        db.execute(
                "INSERT INTO waybill_set_aside (body_bytes, cut, inbox, reason, envelope, body) VALUES (0, false, '', '', '', '')");
        db.execute("INSERT INTO waybill_stale VALUES (DEFAULT, now(), now(), '', '', '', '', '', '')");
        db.execute("INSERT INTO waybill_delivery VALUES (DEFAULT, 1, 1, 1, now(), now(), NULL, 0, 0, 0)");

        assertThat(identityColumns()).hasSizeGreaterThan(5).allSatisfy(column -> {
            String[] names = column.split(" ", -1);
            restartSequences();
            db.execute("INSERT INTO %1$s OVERRIDING USER VALUE SELECT * FROM %1$s WHERE false".formatted(names[0]));
            assertThat(db.number("SELECT nextval(pg_get_serial_sequence(?, ?))", names[0], names[1]))
                    .as(column)
                    .isGreaterThan(db.number("SELECT max(%s) FROM %s".formatted(names[1], names[0])));
        });
    }

    @Test
    void serializablePublishersDoNotReadTheTablesToCheck() throws SQLException {
        backlog(applying("l"), events(1, 1));
        // As if the last check were some minutes old.
        db.execute("SELECT setval('waybill_checked', last_value - 5) FROM waybill_checked");

        try (Connection connection = db.begin()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            Jdbc.execute(connection, PUBLISH, "k0");

            assertThat(db.rows("SELECT relation::regclass FROM pg_locks WHERE mode = 'SIReadLock'"))
                    .isNotEmpty()
                    .noneMatch(name -> name.startsWith("waybill_outbox"));
        }
    }

    /** After a move back, the old database has been checked before, but not lately. */
    @Test
    void anOldCheckIsNotTrusted() {
        backlog(applying("l"), events(10, 1));
        db.execute(
                "SELECT setval('waybill_outbox_seq_seq', 3), setval('waybill_checked', last_value - 5) FROM waybill_checked");

        db.execute(PUBLISH, "k0");

        assertThat(db.number("SELECT max(seq) FROM waybill_outbox")).isEqualTo(11);
    }

    private static List<NewEvent> unnamed(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> NewEvent.json(TYPE, "{}").withKey("k" + i % 3))
                .toList();
    }

    private List<String> identityColumns() {
        return db.rows("""
                SELECT table_name, column_name FROM information_schema.columns
                WHERE is_identity = 'YES' AND table_name LIKE 'waybill%'""");
    }

    private void restartSequences() {
        identityColumns()
                .forEach(column -> db.execute("ALTER TABLE " + column.replace(" ", " ALTER COLUMN ") + " RESTART"));
    }

    private DataSource withDocumentedGrants() {
        String role = "mover_" + db.name();
        db.execute("CREATE ROLE " + role + " LOGIN");
        db.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + role);
        return db.pool(config -> config.setJdbcUrl(db.url().replace("user=postgres", "user=" + role)));
    }
}
