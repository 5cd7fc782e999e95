package dev.waybill.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reading rows. Text is read as bytes, so that it does not depend on how the connection was set up. */
public final class Columns {

    /** What {@link #summary} reads, of a table named {@code l}. */
    static final String SUMMARY =
            "l.position, l.event_id, l.source, {text l.type}, l.key, l.key_version, {time l.occurred_at}";

    /** What {@link #event} reads, of the log or the outbox as {@code l}. */
    public static final String EVENT = """
            l.event_id, l.source, {text l.type}, l.key, l.key_version, {time l.occurred_at}, l.content_type, l.headers,
            l.payload, l.incoming, l.sender_version""";

    /** The same of a scheduled event, with the time that it is due unless it has one of its own. */
    static final String SCHEDULED_EVENT = """
            l.event_id, l.source, l.type, l.key, 0, {time %s}, l.content_type, l.headers, l.payload, FALSE, NULL""";

    private static final byte[] LEFT_OUT = new byte[0];

    /** Timers count in nanoseconds, which overflow after 292 years. */
    private static final long CENTURY_MILLIS = Duration.ofDays(36_500).toMillis();

    private Columns() {}

    public static StoredEvent event(ResultSet row, long position, int column) throws SQLException {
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

    static Reports.Summary summary(ResultSet row, int column) throws SQLException {
        return new Reports.Summary(
                row.getLong(column),
                text(row, column + 1),
                text(row, column + 2),
                text(row, column + 3),
                optionalText(row, column + 4),
                row.getLong(column + 5),
                instant(row, column + 6));
    }

    public static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNull(optionalText(row, column));
    }

    public static @Nullable String optionalText(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    public static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    public static Instant instant(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNull(optionalInstant(row, column));
    }

    /** A time comes with its zone, or as microseconds since 1970 from a database that stores no zone. */
    public static @Nullable Instant optionalInstant(ResultSet row, int column) throws SQLException {
        int type = row.getMetaData().getColumnType(column);
        if (type == Types.TIMESTAMP || type == Types.TIMESTAMP_WITH_TIMEZONE) {
            OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
            return time == null ? null : time.toInstant();
        }
        Long micros = optionalLong(row, column);
        return micros == null ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** A time to wait, given in milliseconds. */
    public static @Nullable Duration millis(ResultSet row, int column) throws SQLException {
        Long millis = optionalLong(row, column);
        return millis == null ? null : bounded(millis);
    }

    /** A time to wait, given in microseconds and rounded up to milliseconds. */
    public static @Nullable Duration micros(ResultSet row, int column) throws SQLException {
        Long micros = optionalLong(row, column);
        return micros == null ? null : bounded((micros + 999) / 1000);
    }

    /** Rounded up to milliseconds, and never below zero. Null if either time is. */
    static @Nullable Duration between(@Nullable Instant from, @Nullable Instant to) {
        return from == null || to == null
                ? null
                : bounded(Duration.between(from, to).plusNanos(999_999).toMillis());
    }

    private static Duration bounded(long millis) {
        return Duration.ofMillis(Math.max(0, Math.min(millis, CENTURY_MILLIS)));
    }
}
