package dev.waybill.internal.store.postgres;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One or more statements that go to the server in one round trip. */
record Sql(String text) {

    /** Reads the current row. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Reads a whole result. */
    interface Rows<T> {
        T read(ResultSet rows) throws SQLException;
    }

    /** An array parameter. */
    @SuppressWarnings("ArrayRecordComponent") // The driver wants an array.
    record ArrayOf(String type, Object[] elements) {}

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

    static ArrayOf longs(Collection<Long> values) {
        return new ArrayOf("int8", values.toArray(Long[]::new));
    }

    static @Nullable ArrayOf longsOrNull(Collection<Long> values) {
        return values.isEmpty() ? null : longs(values);
    }

    static ArrayOf integers(Collection<Integer> values) {
        return new ArrayOf("int4", values.toArray(Integer[]::new));
    }

    static <T> List<T> list(@Nullable Array array, Class<T[]> type) throws SQLException {
        return array == null ? List.of() : List.of(type.cast(array.getArray()));
    }

    /** Returns how many rows the first statement changed. */
    int execute(Connection connection, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(connection, statement, parameters);
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    <T> T query(Connection connection, Rows<T> reader, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(connection, statement, parameters);
            return readNext(statement, statement.execute(), reader);
        }
    }

    /** Reads the first two results that have rows. */
    <A, B, T> T both(
            Connection connection,
            Rows<A> first,
            Rows<B> second,
            BiFunction<A, B, T> join,
            @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(connection, statement, parameters);
            A one = readNext(statement, statement.execute(), first);
            return join.apply(one, readNext(statement, statement.getMoreResults(), second));
        }
    }

    static <T> Rows<List<T>> each(Row<T> reader) {
        return rows -> {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        };
    }

    <T> List<T> all(Connection connection, Row<T> reader, @Nullable Object... parameters) throws SQLException {
        return query(connection, each(reader), parameters);
    }

    <T> T one(Connection connection, Row<T> reader, @Nullable Object... parameters) throws SQLException {
        return all(connection, reader, parameters).get(0);
    }

    <T> Optional<T> first(Connection connection, Row<T> reader, @Nullable Object... parameters) throws SQLException {
        return all(connection, reader, parameters).stream().findFirst();
    }

    boolean isTrue(Connection connection, @Nullable Object... parameters) throws SQLException {
        return query(connection, rows -> rows.next() && rows.getBoolean(1), parameters);
    }

    private static <T> T readNext(PreparedStatement statement, boolean atRows, Rows<T> reader) throws SQLException {
        boolean hasRows = atRows;
        while (!hasRows && statement.getUpdateCount() != -1) {
            hasRows = statement.getMoreResults();
        }
        try (ResultSet rows = statement.getResultSet()) {
            return reader.read(rows);
        }
    }

    /** A null goes as text, so a statement casts any other parameter that may be null. Times go as text too. */
    private static void bind(Connection connection, PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        // With a fetch size, which the URL can set, rows would be fetched after a COMMIT that was sent along.
        statement.setFetchSize(0);
        for (int i = 0; i < parameters.length; i++) {
            Object parameter = parameters[i];
            if (parameter == null) {
                statement.setNull(i + 1, Types.VARCHAR);
            } else if (parameter instanceof ArrayOf array) {
                statement.setArray(i + 1, connection.createArrayOf(array.type(), array.elements()));
            } else {
                statement.setObject(i + 1, parameter instanceof Instant time ? time.toString() : parameter);
            }
        }
    }
}
