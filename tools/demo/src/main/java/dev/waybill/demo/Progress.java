package dev.waybill.demo;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** How far the run is, by the business tables. It counts rows, and leaves judging them to the audit. */
record Progress(long published, long effects) {

    static Progress read(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("""
                        SELECT (SELECT count(*) FROM payment) + (SELECT count(*) FROM sale) + (SELECT count(*) FROM project),
                               (SELECT count(*) FROM journal_entry) + (SELECT count(sale_id) FROM stock_movement)""");
                ResultSet row = statement.executeQuery()) {
            row.next();
            return new Progress(row.getLong(1), row.getLong(2));
        }
    }
}
