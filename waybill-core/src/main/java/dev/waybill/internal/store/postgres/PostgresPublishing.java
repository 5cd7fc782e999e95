package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;

final class PostgresPublishing implements PublishStore {

    /** COMMIT alone would report success for an aborted transaction. Any statement before it fails instead. */
    private static final Sql COMMIT = new Sql("SELECT; COMMIT");

    private static final String MAY_WRITE = """
            current_setting('transaction_read_only') = 'off'
            AND NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)""";

    /**
     * Errors of data, constraints, the transaction's state, conflicts, privileges, limits, locks and PL/pgSQL, which are
     * raised only before a commit is recorded. A timeout, a shutdown or a full disk can strike after it.
     */
    private static final Pattern REFUSALS =
            Pattern.compile("(0A|2[123678BDF]|3[489BDF]|42|44|54|55|P0|WB)...|2500.|25P0[23]|4000[012]|40P01");

    private final LastWrite lastWrite;
    private final WaitingEvents waiting;
    private final Sql appendOne;
    private final Sql appendAll;
    private final Sql mayWrite;
    private final Sql tally;
    private final Sql claim;
    private final Sql acceptIfNewer;

    PostgresPublishing(Namespace namespace) {
        lastWrite = new LastWrite(namespace);
        waiting = new WaitingEvents(namespace);
        appendOne = namespace.sql(AppendOne.where(MAY_WRITE));
        // The condition cancels what waits under these ids, which frees them for the append.
        appendAll = namespace.sql("""
                SELECT waybill_append_all(?, ?::boolean[], ?, ?, ?, ?::timestamptz[], ?, ?, ?, ?::boolean[], ?::bigint[])
                WHERE CASE WHEN %s THEN (
                    SELECT count(waybill_cancel(source, event_id)) >= 0 FROM (
                        SELECT s.source, s.event_id FROM unnest(?::text[], ?::text[]) own (source, id)
                        JOIN waybill_scheduled s ON s.event_id = own.id AND s.source = own.source
                        ORDER BY s.source, s.event_id
                    ) waiting
                ) END""".formatted(MAY_WRITE));
        mayWrite = namespace.sql("SELECT pg_current_xact_id()::text::bigint WHERE " + MAY_WRITE);
        tally = namespace.sql("SELECT waybill_tally(?, ?)");
        claim = namespace.sql("""
                INSERT INTO waybill_claim (consumer, source, event_id) VALUES ('guard:' || ?, ?, ?)
                ON CONFLICT DO NOTHING""");
        acceptIfNewer = namespace.sql("""
                INSERT INTO waybill_accepted_version AS a (consumer, key, version) VALUES (?, ?, ?)
                ON CONFLICT (consumer, key) DO UPDATE SET version = excluded.version
                WHERE a.version < excluded.version""");
    }

    @Override
    public OptionalLong append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> later =
                events.stream().filter(OutgoingEvent::isScheduled).toList();
        long revision = OutgoingEvent.oldestRevision(events);
        if (later.isEmpty()) {
            return appendNow(connection, events, revision);
        }
        // Asked apart, because in a read-only transaction even an insert of no rows is an error.
        OptionalLong ticket = mayWrite.query(connection, Columns::ticket, revision);
        if (ticket.isEmpty()) {
            return ticket;
        }
        waiting.schedule(connection, later);
        List<OutgoingEvent> now =
                events.stream().filter(event -> !event.isScheduled()).toList();
        // Once a part is written, the rest is not turned away.
        return now.isEmpty() ? ticket : appendNow(connection, now, Long.MAX_VALUE);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        return waiting.cancel(connection, source, id);
    }

    @Override
    public OptionalLong reschedule(Connection connection, String source, String id, Instant due) throws SQLException {
        return waiting.reschedule(connection, source, id, due);
    }

    private OptionalLong appendNow(Connection connection, List<OutgoingEvent> events, long revision)
            throws SQLException {
        if (events.size() == 1 && !events.get(0).incoming()) {
            return appendOne.query(connection, Columns::ticket, events.get(0).appendArguments(revision));
        }
        List<Object> columns = Columns.arrays(events);
        columns.add(Sql.texts(events, OutgoingEvent::incoming));
        columns.add(Sql.texts(events, OutgoingEvent::senderVersion));
        columns.add(revision);
        List<OutgoingEvent> own = events.stream().filter(OutgoingEvent::ownId).toList();
        columns.add(Sql.texts(own, OutgoingEvent::source));
        columns.add(Sql.texts(own, OutgoingEvent::id));
        return appendAll.query(connection, Columns::ticket, columns.toArray());
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        COMMIT.execute(connection);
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
    public int tally(Connection connection, int more) throws SQLException {
        return tally.one(connection, row -> row.getInt(1), more, false);
    }

    @Override
    public int tally(Connection connection, String name, int more) throws SQLException {
        return tally(connection, more);
    }

    @Override
    public int endTally(Connection connection, String name) throws SQLException {
        return tally.one(connection, row -> row.getInt(1), 0, true);
    }

    @Override
    public boolean claim(Connection connection, String consumer, String source, String id) throws SQLException {
        return claim.execute(connection, consumer, source, id) == 1;
    }

    @Override
    public boolean acceptIfNewer(Connection connection, String consumer, String key, long version) throws SQLException {
        return acceptIfNewer.execute(connection, consumer, key, version) == 1;
    }

    /** A listener's transaction guards itself, and DDL is part of a transaction. */
    @Override
    public boolean wouldEndTransaction(String sql) {
        return false;
    }

    /** After an error, every statement fails until the rollback. */
    @Override
    public boolean hasUndoneTransaction(SQLException error) {
        return false;
    }
}
