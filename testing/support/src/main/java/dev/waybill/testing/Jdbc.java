package dev.waybill.testing;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One-line SQL for tests. */
public final class Jdbc {

    private Jdbc() {}

    public static void execute(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        rows(connection, sql, parameters);
    }

    /** Each row as its columns' text, joined by spaces. */
    public static List<String> rows(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> rows = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet result = statement.getResultSet()) {
                    while (result.next()) {
                        StringJoiner row = new StringJoiner(" ");
                        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                            row.add(result.getString(column));
                        }
                        rows.add(row.toString());
                    }
                }
            }
            return rows;
        }
    }
}
