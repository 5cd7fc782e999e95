package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A statement, or a part of one, with its values. Text goes as bytes and times as text, so that neither depends on how
 * the connection was set up.
 */
record Sql(String text, List<@Nullable Object> values) {
    /** Lifts MariaDB's safe-update mode for the statement that follows, so that the application's own SQL keeps it. */
    static final String NO_SAFE_UPDATES = "/*M! SET STATEMENT sql_safe_updates = 0 FOR */ ";

    private static final DateTimeFormatter DATETIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Reads the current row. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Reads all that a procedure returns. */
    interface Answer<T> {
        T read(Results results) throws SQLException;
    }

    /** ASCII that the server must take as text. */
    record Ascii(String text) {}

    /** A value that is itself {@code Sql} takes its question mark's place. */
    static Sql of(String text, @Nullable Object... values) {
        StringBuilder whole = new StringBuilder();
        List<@Nullable Object> all = new ArrayList<>(values.length);
        int copied = 0;
        int mark = -1;
        for (Object value : values) {
            mark = text.indexOf('?', mark + 1);
            if (value instanceof Sql part) {
                whole.append(text, copied, mark).append(part.text);
                copied = mark + 1;
                all.addAll(part.values);
            } else {
                all.add(value);
            }
        }
        return new Sql(
                copied == 0 ? text : whole.append(text, copied, text.length()).toString(), all);
    }

    static <T> Sql join(String separator, Collection<T> items, Function<T, Sql> part) {
        StringJoiner text = new StringJoiner(separator);
        List<@Nullable Object> values = new ArrayList<>();
        for (T item : items) {
            Sql sql = part.apply(item);
            text.add(sql.text);
            values.addAll(sql.values);
        }
        return new Sql(text.toString(), values);
    }

    /** The driver's count of rows, which cannot tell an upsert that inserted from one that changed nothing. */
    int execute(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(withoutSafeUpdates())) {
            bind(statement);
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    <T> T call(Connection connection, Answer<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(statement);
            Results results = new Results(statement, statement.execute());
            T answer = reader.read(results);
            results.finish();
            return answer;
        }
    }

    <T> List<T> all(Connection connection, Row<T> reader) throws SQLException {
        return call(connection, results -> results.next(reader));
    }

    <T> T one(Connection connection, Row<T> reader) throws SQLException {
        return all(connection, reader).get(0);
    }

    <T> Optional<T> first(Connection connection, Row<T> reader) throws SQLException {
        return all(connection, reader).stream().findFirst();
    }

    List<Long> numbers(Connection connection) throws SQLException {
        return all(connection, row -> row.getLong(1));
    }

    long number(Connection connection) throws SQLException {
        return numbers(connection).get(0);
    }

    boolean findsAny(Connection connection) throws SQLException {
        return !all(connection, row -> true).isEmpty();
    }

    /** Safe-update mode refuses changes that join a list, or are meant for a whole table. Each server reads one comment. */
    private String withoutSafeUpdates() {
        int verb = "UPDATE ".length();
        return text.startsWith("UPDATE ") || text.startsWith("DELETE ")
                ? NO_SAFE_UPDATES + text.substring(0, verb) + "/*+ SET_VAR(sql_safe_updates = 0) */ "
                        + text.substring(verb)
                : text;
    }

    private void bind(PreparedStatement statement) throws SQLException {
        // With a fetch size, which the URL can set, a procedure's error could come after its caller had gone on.
        statement.setFetchSize(0);
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            if (value == null) {
                statement.setNull(i + 1, Types.VARBINARY);
            } else if (value instanceof String string) {
                statement.setBytes(i + 1, string.getBytes(UTF_8));
            } else if (value instanceof Ascii ascii) {
                statement.setString(i + 1, ascii.text());
            } else if (value instanceof Instant time) {
                statement.setString(i + 1, DATETIME.format(time));
            } else if (value instanceof Duration duration) {
                statement.setLong(i + 1, TimeUnit.MICROSECONDS.convert(duration));
            } else {
                statement.setObject(i + 1, value);
            }
        }
    }

    /** A statement's result sets, in turn. */
    static final class Results {
        private final PreparedStatement statement;
        private boolean more;

        private Results(PreparedStatement statement, boolean more) {
            this.statement = statement;
            this.more = more;
        }

        boolean hasNext() {
            return more;
        }

        /** The rows of the next one, or none if there is no next one. */
        <T> List<T> next(Row<T> reader) throws SQLException {
            List<T> all = new ArrayList<>();
            if (more) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    all.add(reader.read(rows));
                }
                more = statement.getMoreResults();
            }
            return all;
        }

        private void finish() throws SQLException {
            while (more) {
                more = statement.getMoreResults();
            }
        }
    }
}
