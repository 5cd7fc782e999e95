package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.jdbc.Driver;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values as pgjdbc takes them. */
final class PostgresDriver implements Driver {

    static final Driver INSTANCE = new PostgresDriver();

    /** An array parameter. */
    @SuppressWarnings("ArrayRecordComponent") // The driver wants an array.
    record ArrayOf(String type, Object[] elements) {}

    private PostgresDriver() {}

    static ArrayOf texts(Collection<String> values) {
        return new ArrayOf("text", values.toArray(String[]::new));
    }

    /** One column of some rows, as text that the statement casts. */
    static <T> ArrayOf texts(List<T> rows, Function<T, ?> column) {
        return new ArrayOf(
                "text",
                rows.stream()
                        .map(row -> Objects.toString(column.apply(row), null))
                        .toArray(String[]::new));
    }

    static <T> ArrayOf bytes(List<T> rows, Function<T, byte[]> column) {
        return new ArrayOf("bytea", rows.stream().map(column).toArray(byte[][]::new));
    }

    static ArrayOf longs(Collection<Long> values) {
        return new ArrayOf("int8", values.toArray(Long[]::new));
    }

    static @Nullable ArrayOf longsOrNull(Collection<Long> values) {
        return values.isEmpty() ? null : longs(values);
    }

    static ArrayOf integers(Collection<Integer> values) {
        return new ArrayOf("int4", values.toArray(Integer[]::new));
    }

    /** Type patterns as LIKE reads them. */
    static ArrayOf patterns(List<String> patterns) {
        return texts(patterns, PostgresDriver::like);
    }

    static String like(String pattern) {
        return pattern.replace("\\", "\\\\")
                .replace("%", "\\%")
                .replace("_", "\\_")
                .replace('*', '%');
    }

    /** The parameters that writing several events begins with. The caller adds the rest. */
    static List<Object> arraysOf(List<OutgoingEvent> events) {
        return new ArrayList<>(List.of(
                texts(events, OutgoingEvent::id),
                texts(events, OutgoingEvent::ownId),
                texts(events, OutgoingEvent::source),
                texts(events, OutgoingEvent::type),
                texts(events, OutgoingEvent::key),
                texts(events, OutgoingEvent::time),
                texts(events, OutgoingEvent::contentType),
                texts(events, OutgoingEvent::headers),
                bytes(events, OutgoingEvent::payload)));
    }

    static <T> List<T> listOf(@Nullable Array array, Class<T[]> type) throws SQLException {
        return array == null ? List.of() : List.of(type.cast(array.getArray()));
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, Types.VARCHAR);
        } else if (value instanceof ArrayOf array) {
            statement.setArray(index, statement.getConnection().createArrayOf(array.type(), array.elements()));
        } else if (value instanceof Instant time) {
            statement.setObject(index, time.atOffset(ZoneOffset.UTC));
        } else if (value instanceof Duration duration) {
            statement.setLong(index, TimeUnit.MICROSECONDS.convert(duration));
        } else {
            statement.setObject(index, value);
        }
    }
}
