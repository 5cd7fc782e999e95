package dev.waybill.cli.doctor;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Questions to the server, in auto-commit, whose answers are text. */
record Catalog(Connection connection) {

    /** One row. A null is empty text. */
    record Row(List<String> columns) {

        String text(int column) {
            return columns.get(column);
        }

        long number(int column) {
            return text(column).isEmpty() ? 0 : (long) Double.parseDouble(text(column));
        }

        boolean is(int column) {
            return text(column).matches("(?i)t|true|on|1");
        }
    }

    List<Row> rows(String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<Row> rows = new ArrayList<>();
            if (statement.execute()) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> columns = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        columns.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(new Row(columns));
                }
            }
            return rows;
        }
    }

    Row row(String sql, @Nullable Object... parameters) throws SQLException {
        return rows(sql, parameters).get(0);
    }
}
