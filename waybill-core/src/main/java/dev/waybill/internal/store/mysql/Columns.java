package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventSummary;
import dev.waybill.Status;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.StoredEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Conversions that several statements share. Text comes as bytes and times as microseconds, as they went. */
final class Columns {
    /** What {@link #summary} reads, of a table named {@code l}. */
    static final Sql SUMMARY = Sql.of("""
            l.position, l.event_id, l.source, CAST(l.type AS BINARY), l.`key`, l.key_version,
            TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.occurred_at)""");

    /** What {@link #event} reads, of a table named {@code l} and the same row named {@code content}. */
    static final Sql EVENT = Sql.of("""
            l.event_id, l.source, CAST(l.type AS BINARY), l.`key`, l.key_version,
            TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.occurred_at), l.content_type, content.headers, content.payload,
            l.incoming, l.sender_version""");

    private static final byte[] LEFT_OUT = new byte[0];

    /** Timers count in nanoseconds, which overflow after 292 years. */
    private static final long CENTURY_MILLIS = Duration.ofDays(36_500).toMillis();

    private Columns() {}

    static StoredEvent event(ResultSet row, long position, int column) throws SQLException {
        byte[] payload = row.getBytes(column + 8);
        return new StoredEvent(
                position,
                text(row, column),
                text(row, column + 1),
                text(row, column + 2),
                optionalText(row, column + 3),
                row.getLong(column + 4),
                instant(row, column + 5),
                text(row, column + 6),
                optionalText(row, column + 7),
                payload == null ? LEFT_OUT : payload,
                row.getBoolean(column + 9),
                optionalLong(row, column + 10));
    }

    static Status.Kind kind(ResultSet row, int column) throws SQLException {
        return Status.Kind.valueOf(row.getString(column).toUpperCase(Locale.ROOT));
    }

    static EventSummary summary(ResultSet row, int column) throws SQLException {
        return new Reports.Summary(
                row.getLong(column),
                text(row, column + 1),
                text(row, column + 2),
                text(row, column + 3),
                optionalText(row, column + 4),
                row.getLong(column + 5),
                instant(row, column + 6));
    }

    static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNull(optionalText(row, column));
    }

    static @Nullable String optionalText(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    /** A time as {@link #instant} reads it. */
    static Sql micros(String expression) {
        return Sql.of("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', " + expression + ")");
    }

    static Instant instant(ResultSet row, int column) throws SQLException {
        return Instant.EPOCH.plus(row.getLong(column), ChronoUnit.MICROS);
    }

    static @Nullable Instant optionalInstant(ResultSet row, int column) throws SQLException {
        return optionalLong(row, column) == null ? null : instant(row, column);
    }

    /** Microseconds to wait, rounded up to milliseconds and never below zero. */
    static @Nullable Duration delay(ResultSet row, int column) throws SQLException {
        Long micros = optionalLong(row, column);
        return micros == null ? null : Duration.ofMillis(Math.max(0, Math.min((micros + 999) / 1000, CENTURY_MILLIS)));
    }

    /** Whether a column matches any of the type patterns. */
    static Sql matches(String column, Collection<String> patterns) {
        return Sql.of(
                "(?)", Sql.join(" OR ", patterns, pattern -> Sql.of(column + " LIKE ? ESCAPE '!'", like(pattern))));
    }

    /** A type pattern as LIKE reads it. */
    static String like(String pattern) {
        return pattern.replaceAll("[!%_]", "!$0").replace('*', '%');
    }
}
