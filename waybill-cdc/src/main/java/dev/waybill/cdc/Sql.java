package dev.waybill.cdc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The few queries that a feed asks before it streams. */
final class Sql {

    private Sql() {}

    /** A row as text, by its columns' lower-case labels. NULL, and a column that is not there, read as empty. */
    record Row(Map<String, String> values) {

        String text(String column) {
            return values.getOrDefault(column, "");
        }

        boolean is(String column) {
            return List.of("t", "true", "1").contains(text(column));
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static Row row(Connection connection, String sql, String... parameters) throws SQLException {
        return rows(connection, sql, parameters).stream().findFirst().orElse(new Row(Map.of()));
    }

    static List<Row> rows(Connection connection, String sql, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            List<Row> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    Map<String, String> values = new HashMap<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        values.put(
                                result.getMetaData().getColumnLabel(i).toLowerCase(Locale.ROOT),
                                Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(new Row(values));
                }
            }
            return rows;
        }
    }
}
