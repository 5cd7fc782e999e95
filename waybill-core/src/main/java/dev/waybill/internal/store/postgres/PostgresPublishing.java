package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

final class PostgresPublishing implements PublishStore {

    /** COMMIT alone would report success for an aborted transaction. Any statement before it fails instead. */
    private static final Sql COMMIT = new Sql("SELECT; COMMIT");

    private final LastWrite lastWrite;
    private final Sql appendOne;
    private final Sql appendAll;
    private final Sql schedule;
    private final Sql cancel;
    private final Sql tally;
    private final Sql claim;
    private final Sql acceptIfNewer;

    PostgresPublishing(Namespace namespace) {
        lastWrite = new LastWrite(namespace);
        appendOne = namespace.sql("""
                SELECT waybill_append(?, ?, ?, ?, ?, ?::timestamptz, ?, ?, ?)
                WHERE current_setting('transaction_read_only') = 'off'
                  AND NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)""");
        appendAll = namespace.sql("""
                SELECT waybill_append_all(?, ?::boolean[], ?, ?, ?, ?::timestamptz[], ?, ?, ?, ?::boolean[], ?::bigint[])
                WHERE current_setting('transaction_read_only') = 'off'
                  AND NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)""");
        schedule = namespace.sql("""
                SELECT waybill_schedule(?, ?::boolean[], ?, ?, ?, ?::timestamptz[], ?, ?, ?, ?::timestamptz[], ?::interval[])
                WHERE current_setting('transaction_read_only') = 'off'
                  AND NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)""");
        cancel = namespace.sql("SELECT waybill_cancel(?, ?)");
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
        List<Object> columns = columns(later);
        columns.add(Sql.texts(later, OutgoingEvent::dueAt));
        columns.add(Sql.texts(later, OutgoingEvent::delay));
        columns.add(revision);
        OptionalLong ticket = schedule.query(connection, PostgresPublishing::ticket, columns.toArray());
        List<OutgoingEvent> now =
                events.stream().filter(event -> !event.isScheduled()).toList();
        // Once a part is written, the rest is not turned away.
        return now.isEmpty() || ticket.isEmpty() ? ticket : appendNow(connection, now, Long.MAX_VALUE);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        return cancel.isTrue(connection, source, id);
    }

    private OptionalLong appendNow(Connection connection, List<OutgoingEvent> events, long revision)
            throws SQLException {
        if (events.size() == 1 && !events.get(0).incoming()) {
            return appendOne.query(
                    connection, PostgresPublishing::ticket, events.get(0).appendArguments(revision));
        }
        List<Object> columns = columns(events);
        columns.add(Sql.texts(events, OutgoingEvent::incoming));
        columns.add(Sql.texts(events, OutgoingEvent::senderVersion));
        columns.add(revision);
        return appendAll.query(connection, PostgresPublishing::ticket, columns.toArray());
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        COMMIT.execute(connection);
        // No round trip: it tells a pool or a wrapping driver that the transaction is over.
        connection.commit();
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

    private static OptionalLong ticket(ResultSet rows) throws SQLException {
        return rows.next() ? OptionalLong.of(rows.getLong(1)) : OptionalLong.empty();
    }

    private static List<Object> columns(List<OutgoingEvent> events) {
        return new ArrayList<>(List.of(
                Sql.texts(events, OutgoingEvent::id),
                Sql.texts(events, OutgoingEvent::ownId),
                Sql.texts(events, OutgoingEvent::source),
                Sql.texts(events, OutgoingEvent::type),
                Sql.texts(events, OutgoingEvent::key),
                Sql.texts(events, OutgoingEvent::time),
                Sql.texts(events, OutgoingEvent::contentType),
                Sql.texts(events, OutgoingEvent::headers),
                new Sql.ArrayOf(
                        "bytea", events.stream().map(OutgoingEvent::payload).toArray(byte[][]::new))));
    }
}
