package dev.waybill.internal.store.postgres;

import dev.waybill.EventSummary;
import dev.waybill.Status;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.StoredEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Conversions that several statements share. */
final class Columns {

    private static final byte[] LEFT_OUT = new byte[0];

    /** Timers count in nanoseconds, which overflow after 292 years. */
    private static final long CENTURY_MILLIS = Duration.ofDays(36_500).toMillis();

    private Columns() {}

    /** Reads id, source, type, key, version, time, content type, headers, payload, incoming and sender's version, from a column on. */
    static StoredEvent event(ResultSet row, long position, int column) throws SQLException {
        byte[] payload = row.getBytes(column + 8);
        return new StoredEvent(
                position,
                row.getString(column),
                row.getString(column + 1),
                row.getString(column + 2),
                row.getString(column + 3),
                row.getLong(column + 4),
                instant(row, column + 5),
                row.getString(column + 6),
                row.getString(column + 7),
                payload == null ? LEFT_OUT : payload,
                row.getBoolean(column + 9),
                optionalLong(row, column + 10));
    }

    static OptionalLong ticket(ResultSet rows) throws SQLException {
        return rows.next() ? OptionalLong.of(rows.getLong(1)) : OptionalLong.empty();
    }

    /** The parameters that writing several events begins with. The caller adds the rest. */
    static List<Object> arrays(List<OutgoingEvent> events) {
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

    static Status.Kind kind(ResultSet row, int column) throws SQLException {
        return Status.Kind.valueOf(row.getString(column).toUpperCase(Locale.ROOT));
    }

    static Instant instant(ResultSet row, int column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    static @Nullable Duration millis(ResultSet row, int column) throws SQLException {
        Long millis = optionalLong(row, column);
        return millis == null ? null : Duration.ofMillis(Math.max(0, Math.min(millis, CENTURY_MILLIS)));
    }

    static @Nullable Instant optionalInstant(ResultSet row, int column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    /** Reads position, id, source, type, key, version and time, from a column on. */
    static EventSummary summary(ResultSet row, int column) throws SQLException {
        return new Reports.Summary(
                row.getLong(column),
                row.getString(column + 1),
                row.getString(column + 2),
                row.getString(column + 3),
                row.getString(column + 4),
                row.getLong(column + 5),
                instant(row, column + 6));
    }

    static Sql.ArrayOf like(List<String> patterns) {
        return Sql.texts(patterns, Columns::like);
    }

    /** A type pattern as LIKE reads it. */
    static String like(String pattern) {
        return pattern.replace("\\", "\\\\")
                .replace("%", "\\%")
                .replace("_", "\\_")
                .replace('*', '%');
    }
}
