package dev.waybill.internal.store;

import dev.waybill.Schedule.CatchUp;
import dev.waybill.Status;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schedules of recurring events. */
public record RecurringStore(Dialect db) {

    /** An occurrence that is later than this is missed. */
    public static final Duration GRACE = Duration.ofMinutes(1);

    /** Well under that, so that one that waits for a takeover is not. */
    public static final Duration UNATTENDED_AFTER = Duration.ofSeconds(20);

    public record Definition(String cron, String zone, String type, CatchUp catchUp) {

        public boolean hasTimesOf(Definition other) {
            return cron.equals(other.cron) && zone.equals(other.zone);
        }
    }

    /** The offset is the zone's at the next occurrence. */
    public record Progress(
            Instant next, ZoneOffset offset, @Nullable Instant last) {}

    /**
     * A schedule at the database's time {@code now}.
     *
     * @param seen when a node last said that it serves it
     */
    public record Row(
            String name,
            Definition definition,
            Progress progress,
            boolean paused,
            @Nullable Instant skipUntil,
            @Nullable Instant requested,
            Instant seen,
            Instant now)
            implements Status.Schedule {

        @Override
        public String cron() {
            return definition.cron();
        }

        @Override
        public String zone() {
            return definition.zone();
        }

        @Override
        public String type() {
            return definition.type();
        }

        @Override
        public CatchUp catchUp() {
            return definition.catchUp();
        }

        @Override
        public @Nullable Instant last() {
            return progress.last();
        }

        @Override
        public Instant next() {
            return progress.next();
        }

        @Override
        public boolean unattended() {
            return seen.plus(UNATTENDED_AFTER).isBefore(now);
        }

        @Override
        public boolean overdue() {
            Instant patientSince = now.minus(GRACE);
            return (!paused && next().isBefore(patientSince))
                    || (requested != null && requested.isBefore(patientSince));
        }
    }

    /** By name. */
    public List<Row> all(Connection connection) throws SQLException {
        return select(Sql.of("ORDER BY name")).all(connection, RecurringStore::read);
    }

    public Optional<Row> lock(Connection connection, String name) throws SQLException {
        return select(Sql.of("WHERE name = ? FOR UPDATE", name)).first(connection, RecurringStore::read);
    }

    public Optional<Row> tryLock(Connection connection, String name) throws SQLException {
        return select(Sql.of("WHERE name = ? FOR UPDATE SKIP LOCKED", name)).first(connection, RecurringStore::read);
    }

    /** It leaves a row that another node has just added as it is. */
    public void add(Connection connection, String name, Definition definition, Progress progress) throws SQLException {
        Query query = db.sql(
                """
                INSERT INTO waybill_recurring (name, cron, zone, type, catch_up, next_at, next_offset, seen_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, {now}) {upsert name} name = {inserted name}""",
                name,
                definition.cron(),
                definition.zone(),
                definition.type(),
                definition.catchUp().name(),
                progress.next(),
                progress.offset().getTotalSeconds());
        query.execute(connection);
    }

    /** It does not wait for a turn, which says the same. */
    public boolean attend(Connection connection, String name) throws SQLException {
        return tryLock(connection, name).isPresent() && set(connection, name, db.sql("seen_at = {now}"));
    }

    public void endTurn(Connection connection, String name, Definition definition, Progress progress)
            throws SQLException {
        Sql assignments = db.sql(
                """
                cron = ?, zone = ?, type = ?, catch_up = ?, next_at = ?, next_offset = ?, last_at = ?,
                requested_at = NULL, seen_at = {now}""",
                definition.cron(),
                definition.zone(),
                definition.type(),
                definition.catchUp().name(),
                progress.next(),
                progress.offset().getTotalSeconds(),
                progress.last());
        set(connection, name, assignments);
    }

    public void setPaused(Connection connection, String name, boolean paused) throws SQLException {
        set(connection, name, paused ? Sql.of("paused = TRUE") : Sql.of("paused = FALSE"));
    }

    public void skipUntil(Connection connection, String name, Instant time) throws SQLException {
        set(connection, name, Sql.of("skip_until = ?", time));
    }

    public void request(Connection connection, String name, Instant time) throws SQLException {
        set(connection, name, Sql.of("requested_at = ?", time));
    }

    public void remove(Connection connection, String name) throws SQLException {
        db.sql("DELETE FROM waybill_recurring WHERE name = ?", name).execute(connection);
    }

    private boolean set(Connection connection, String name, Sql assignments) throws SQLException {
        return db.sql("UPDATE waybill_recurring SET ? WHERE name = ?", assignments, name)
                        .execute(connection)
                > 0;
    }

    private Query select(Sql rest) {
        return db.sql("""
                SELECT name, cron, zone, type, catch_up, {time next_at}, next_offset, {time last_at}, paused,
                       {time skip_until}, {time requested_at}, {time seen_at}, {time {now}}
                FROM waybill_recurring ?""", rest);
    }

    private static Row read(ResultSet row) throws SQLException {
        return new Row(
                Columns.text(row, 1),
                new Definition(
                        Columns.text(row, 2),
                        Columns.text(row, 3),
                        Columns.text(row, 4),
                        CatchUp.valueOf(Columns.text(row, 5))),
                new Progress(
                        Columns.instant(row, 6),
                        ZoneOffset.ofTotalSeconds(row.getInt(7)),
                        Columns.optionalInstant(row, 8)),
                row.getBoolean(9),
                Columns.optionalInstant(row, 10),
                Columns.optionalInstant(row, 11),
                Columns.instant(row, 12),
                Columns.instant(row, 13));
    }
}
