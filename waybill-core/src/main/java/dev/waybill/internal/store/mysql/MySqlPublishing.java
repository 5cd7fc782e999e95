package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.IndexRow;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.SessionSettings;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

record MySqlPublishing(MySqlDialect db, Server server, Claims claims, Batches batches, WaitingEvents waiting)
        implements PublishStore {
    /** Procedures copy their arguments several times, which past this costs more than the round trips saved. */
    private static final int LARGEST_ARGUMENT = 64 << 10;

    /** What the procedure answers in place of a seq. */
    private static final long CLAIMED_BEFORE = 0;

    @Override
    public Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        try {
            if (events.size() != 1 || !suitsProcedure(events.get(0))) {
                return unreplayed(connection, () -> batches.append(connection, events));
            }
            OutgoingEvent event = events.get(0);
            return event.ownId()
                    ? unreplayed(connection, () -> appendOne(connection, event))
                    : appendOne(connection, event);
        } catch (SQLException e) {
            // MySQL's driver refuses by itself, with no code. Asking it beforehand would cost a round trip.
            if (Errors.isReadOnly(e) || ("S1009".equals(e.getSQLState()) && connection.isReadOnly())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static boolean suitsProcedure(OutgoingEvent event) {
        return !event.isScheduled() && !event.incoming() && event.payload().length <= LARGEST_ARGUMENT;
    }

    private Optional<Appended> appendOne(Connection connection, OutgoingEvent event) throws SQLException {
        List<Long> seq = db.sql(
                        "CALL waybill_write_one(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", event.appendArguments(event.revision()))
                .numbers(connection);
        if (seq.isEmpty()) {
            return Optional.empty();
        }
        long ticket = seq.get(0) == CLAIMED_BEFORE ? batches.appendIfWaiting(connection, event) : seq.get(0);
        return Optional.of(new Appended(ticket, ticket == Batches.NOTHING_WRITTEN));
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        Claims.Id event = new Claims.Id(source, id);
        return asOne(connection, () -> {
            boolean wasFree = lockClaim(connection, event);
            boolean found = !waiting.remove(connection, List.of(event)).isEmpty();
            if (found || wasFree) {
                claims.release(connection, event);
            }
            if (found) {
                claims.recordCancellation(connection, event);
            }
            return found;
        });
    }

    /** The row is written anew, because a ticket is a new seq and a change feed reports only inserts. */
    @Override
    public OptionalLong reschedule(Connection connection, String source, String id, Instant due) throws SQLException {
        Claims.Id event = new Claims.Id(source, id);
        return asOne(connection, () -> {
            boolean wasFree = lockClaim(connection, event);
            Optional<OutgoingEvent> moved = waiting.removeUntil(connection, event, due);
            if (moved.isPresent()) {
                return OptionalLong.of(batches.write(connection, List.of(moved.get())));
            }
            if (wasFree) {
                claims.release(connection, event);
            }
            return OptionalLong.empty();
        });
    }

    private <T> T asOne(Connection connection, Dialect.Work<T> work) throws SQLException {
        return unreplayed(connection, () -> Savepoint.around(connection, work));
    }

    private <T> T unreplayed(Connection connection, Dialect.Work<T> work) throws SQLException {
        return DriverReplay.forbiddenFor(db, connection, work);
    }

    /** It takes the claim if there is none, so as to lock no gap, and returns whether it did. */
    private boolean lockClaim(Connection connection, Claims.Id id) throws SQLException {
        return claims.take(connection, Claims.PUBLISH, List.of(id)).isEmpty();
    }

    @Override
    public boolean isRefusal(SQLException error) {
        return Errors.refusesCommit(error);
    }

    @Override
    public int tally(Connection connection, @Nullable String name, int more) throws SQLException {
        Query call = name == null
                ? db.sql("CALL waybill_tally(?)", more)
                : db.sql("CALL waybill_own_tally(?, ?, FALSE)", name, more);
        return call.one(connection, row -> row.getInt(1));
    }

    @Override
    public int endTally(Connection connection, String name) throws SQLException {
        return db.sql("CALL waybill_own_tally(?, 0, TRUE)", name).one(connection, row -> row.getInt(1));
    }

    @Override
    public String nameOfTransaction(Connection connection) throws SQLException {
        return MySqlSessions.nameOf(connection);
    }

    @Override
    public boolean claim(Connection connection, String consumer, String source, String id) throws SQLException {
        List<Claims.Id> ids = List.of(new Claims.Id(source, id));
        return unreplayed(connection, () -> claims.take(connection, "guard:" + consumer, ids))
                .isEmpty();
    }

    /** In two steps, because an upsert's count cannot tell a first version from one that was not newer. */
    @Override
    public boolean acceptIfNewer(Connection connection, String consumer, String key, long version) throws SQLException {
        server.onLatestRows(db.sql("""
                INSERT INTO waybill_accepted_version (consumer, `key`) VALUES (?, ?)
                ON DUPLICATE KEY UPDATE version = version""", consumer, key)).execute(connection);
        Query raise = db.sql("""
                UPDATE waybill_accepted_version SET version = ?
                WHERE consumer = ? AND `key` = ? AND (version IS NULL OR version < ?)""", version, consumer, key, version);
        return unreplayed(connection, () -> server.onLatestRows(raise).execute(connection)) == 1;
    }

    @Override
    public void index(Connection connection, List<IndexRow> rows) throws SQLException {
        for (List<IndexRow> portion : Portions.of(rows)) {
            Sql values = Sql.join(
                    ", ", portion, row -> Sql.of("(?, ?, ?, UTC_TIMESTAMP(6))", row.id(), row.source(), row.entry()));
            server.onLatestRows(db.sql("""
                    INSERT INTO waybill_blind_index (event_id, source, entry, kept_from) VALUES ?
                    ON DUPLICATE KEY UPDATE kept_from = UTC_TIMESTAMP(6)""", values)).execute(connection);
        }
    }

    @Override
    public SessionSettings settingsOf(Connection connection, boolean listener) {
        return new MySqlSettings(connection, server);
    }

    @Override
    public boolean wouldEndTransaction(String sql) {
        return Statements.endsTransaction(sql);
    }

    @Override
    public boolean hasUndoneTransaction(SQLException error) {
        return Errors.undoesTransaction(error, server);
    }
}
