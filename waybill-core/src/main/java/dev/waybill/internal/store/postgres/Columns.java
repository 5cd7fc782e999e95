package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.StoredEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conversions that several statements share. */
final class Columns {

    private static final byte[] LEFT_OUT = new byte[0];

    private Columns() {}

    /** Reads id, source, type, key, version, time, content type, headers and payload, from a column on. */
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
                payload == null ? LEFT_OUT : payload);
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
        return millis == null ? null : Duration.ofMillis(Math.max(0, millis));
    }

    /** Type patterns as LIKE reads them. */
    static Sql.ArrayOf like(List<String> patterns) {
        return Sql.texts(patterns.stream()
                .map(pattern -> pattern.replace("\\", "\\\\")
                        .replace("%", "\\%")
                        .replace("_", "\\_")
                        .replace('*', '%'))
                .toList());
    }
}
