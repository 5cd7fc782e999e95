package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.IndexRow;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.SessionSettings;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class PostgresPublishing implements PublishStore {

    /** COMMIT alone would report success for an aborted transaction. Any statement before it fails instead. */
    private static final Prepared COMMIT = new Prepared("SELECT; COMMIT");

    private static final Prepared TRANSACTION_NAME =
            new Prepared("SELECT concat_ws(':', pg_postmaster_start_time(), pg_backend_pid())");

    /**
     * Errors of data, constraints, the transaction's state, conflicts, privileges, limits, locks and PL/pgSQL, which are
     * raised only before a commit is recorded. A timeout, a shutdown or a full disk can strike after it.
     */
    private static final Pattern REFUSALS =
            Pattern.compile("(0A|2[123678BDF]|3[489BDF]|42|44|54|55|P0|WB)...|2500.|25P0[23]|4000[012]|40P01");

    private final LastWrite lastWrite;
    private final WaitingEvents waiting;
    private final Appends appends;
    private final Prepared tally;
    private final Prepared claim;
    private final Prepared acceptIfNewer;
    private final PostgresDialect db;

    PostgresPublishing(PostgresDialect db) {
        this.db = db;
        lastWrite = new LastWrite(db);
        waiting = new WaitingEvents(db);
        appends = new Appends(db, waiting);
        tally = db.prepare("SELECT waybill_tally(?, ?)");
        claim = db.prepare("""
                INSERT INTO waybill_claim (consumer, source, event_id) VALUES ('guard:' || ?, ?, ?)
                ON CONFLICT DO NOTHING""");
        acceptIfNewer = db.prepare("""
                INSERT INTO waybill_accepted_version AS a (consumer, key, version) VALUES (?, ?, ?)
                ON CONFLICT (consumer, key) DO UPDATE SET version = excluded.version
                WHERE a.version < excluded.version""");
    }

    @Override
    public Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        return appends.append(connection, events);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        return waiting.cancel(connection, source, id);
    }

    @Override
    public OptionalLong reschedule(Connection connection, String source, String id, Instant due) throws SQLException {
        return waiting.reschedule(connection, source, id, due);
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        COMMIT.with().execute(connection);
        // No round trip: it tells a pool or a wrapping driver that the transaction is over.
        connection.commit();
    }

    @Override
    public boolean isRefusal(SQLException error) {
        return REFUSALS.matcher(String.valueOf(error.getSQLState())).matches();
    }

    @Override
    public boolean isAborted(Connection connection) {
        return PostgresSessions.isAborted(connection);
    }

    @Override
    public boolean canCommitWith(Connection connection, OutgoingEvent event) throws SQLException {
        return !event.isScheduled() && !event.incoming() && PostgresSessions.sendsOnlyWhatItIsGiven(connection);
    }

    @Override
    public Reached commitWith(Connection connection, OutgoingEvent event) throws SQLException {
        return lastWrite.sendWithCommit(connection, event);
    }

    @Override
    public int tally(Connection connection, @Nullable String name, int more) throws SQLException {
        return tally.with(more, false).one(connection, row -> row.getInt(1));
    }

    @Override
    public int endTally(Connection connection, String name) throws SQLException {
        return tally.with(0, true).one(connection, row -> row.getInt(1));
    }

    @Override
    public String nameOfTransaction(Connection connection) throws SQLException {
        return TRANSACTION_NAME.with().one(connection, row -> row.getString(1));
    }

    @Override
    public boolean claim(Connection connection, String consumer, String source, String id) throws SQLException {
        return claim.with(consumer, source, id).execute(connection) == 1;
    }

    @Override
    public boolean acceptIfNewer(Connection connection, String consumer, String key, long version) throws SQLException {
        return acceptIfNewer.with(consumer, key, version).execute(connection) == 1;
    }

    @Override
    public void index(Connection connection, List<IndexRow> rows) throws SQLException {
        Query insert =
                db.sql("""
                INSERT INTO waybill_blind_index (event_id, source, entry)
                SELECT DISTINCT * FROM unnest(?::text[], ?::text[], ?::text[])
                ON CONFLICT (event_id, source, entry) DO UPDATE SET kept_from = excluded.kept_from""", texts(rows, IndexRow::id), texts(rows, IndexRow::source), texts(rows, IndexRow::entry));
        insert.execute(connection);
    }

    @Override
    public SessionSettings settingsOf(Connection connection, boolean listener) {
        return new PostgresSettings(connection, listener);
    }
}
