package dev.waybill.internal.store.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One or more statements that go to the server in one round trip. */
public final class Query extends Sql {

    /** Reads the current row. */
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Reads all that the statements return. */
    public interface Answer<T> {
        T read(Results results) throws SQLException;
    }

    private final Driver driver;

    public Query(Driver driver, String text, List<@Nullable Object> values) {
        super(text, values);
        this.driver = driver;
    }

    /** Returns the driver's count of the rows that the first statement changed. */
    public int execute(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(driver.sent(text))) {
            run(statement);
            return statement.getUpdateCount();
        }
    }

    /** Inserts one row, and returns the {@code id} that it was given. */
    public long insert(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(driver.sent(text), new String[] {"id"})) {
            run(statement);
            try (ResultSet keys = statement.getGeneratedKeys()) {
                keys.next();
                return keys.getLong(1);
            }
        }
    }

    public <T> T call(Connection connection, Answer<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(driver.sent(text))) {
            Results results = new Results(statement, run(statement));
            T answer = reader.read(results);
            while (results.hasNext()) {
                results.advance(statement.getMoreResults());
            }
            return answer;
        }
    }

    /** Reads the first result whole. It starts before the first row. */
    public <T> T read(Connection connection, Row<T> reader) throws SQLException {
        return call(connection, results -> results.whole(reader));
    }

    public <T> List<T> all(Connection connection, Row<T> reader) throws SQLException {
        return call(connection, results -> results.next(reader));
    }

    /** In the order of the rows. */
    public <K, V> Map<K, V> map(Connection connection, Row<K> key, Row<V> value) throws SQLException {
        Map<K, V> map = new LinkedHashMap<>();
        all(connection, row -> Map.entry(key.read(row), value.read(row)))
                .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    /** The values of each key, with both in the order of the rows. */
    public <K, V> Map<K, List<V>> groups(Connection connection, Row<K> key, Row<V> value) throws SQLException {
        return all(connection, row -> Map.entry(key.read(row), value.read(row))).stream()
                .collect(groupingBy(Map.Entry::getKey, LinkedHashMap::new, mapping(Map.Entry::getValue, toList())));
    }

    public <T> T one(Connection connection, Row<T> reader) throws SQLException {
        return all(connection, reader).get(0);
    }

    public <T> Optional<T> first(Connection connection, Row<T> reader) throws SQLException {
        return all(connection, reader).stream().findFirst();
    }

    public List<Long> numbers(Connection connection) throws SQLException {
        return all(connection, row -> row.getLong(1));
    }

    public long number(Connection connection) throws SQLException {
        return numbers(connection).get(0);
    }

    public OptionalLong firstNumber(Connection connection) throws SQLException {
        return numbers(connection).stream().mapToLong(Long::longValue).findFirst();
    }

    public boolean findsAny(Connection connection) throws SQLException {
        return !all(connection, row -> true).isEmpty();
    }

    public boolean isTrue(Connection connection) throws SQLException {
        return first(connection, row -> row.getBoolean(1)).orElse(false);
    }

    private boolean run(PreparedStatement statement) throws SQLException {
        // With a fetch size, which the URL can set, rows and errors could come after a commit that was sent along.
        statement.setFetchSize(0);
        for (int i = 0; i < values.size(); i++) {
            driver.bind(statement, i + 1, values.get(i));
        }
        return statement.execute();
    }

    /** The results that have rows, in turn. Agroal warns of each that is left for its statement to close. */
    public static final class Results {

        private final PreparedStatement statement;
        private boolean more;

        private Results(PreparedStatement statement, boolean atRows) throws SQLException {
            this.statement = statement;
            advance(atRows);
        }

        public boolean hasNext() {
            return more;
        }

        /** The rows of the next one, or none if there is no next one. */
        public <T> List<T> next(Row<T> reader) throws SQLException {
            List<T> all = new ArrayList<>();
            if (more) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        all.add(reader.read(rows));
                    }
                }
                advance(statement.getMoreResults());
            }
            return all;
        }

        /** The reader starts before the first row of the next one. */
        public <T> T whole(Row<T> reader) throws SQLException {
            T answer;
            try (ResultSet rows = statement.getResultSet()) {
                answer = reader.read(rows);
            }
            advance(statement.getMoreResults());
            return answer;
        }

        private void advance(boolean atRows) throws SQLException {
            more = atRows;
            while (!more && statement.getUpdateCount() != -1) {
                more = statement.getMoreResults();
            }
        }
    }
}
