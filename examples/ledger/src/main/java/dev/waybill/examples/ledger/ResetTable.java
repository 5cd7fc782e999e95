package dev.waybill.examples.ledger;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** The {@code password_reset} table, which alone needs different statements on each database. */
enum ResetTable {
    POSTGRESQL {
        @Override
        void insert(Connection connection, UUID id, String email) throws SQLException {
            Sql.update(connection, "INSERT INTO password_reset (id, email) VALUES (?, ?)", id, email);
        }

        @Override
        Optional<String> spend(Connection connection, UUID id, Duration validFor) throws SQLException {
            return Sql.text(connection, """
                    WITH spent AS (
                        UPDATE password_reset SET used = true
                        WHERE NOT used AND email = (
                            SELECT email FROM password_reset
                            WHERE id = ? AND NOT used AND requested_at > now() - make_interval(secs => ?))
                        RETURNING id, email)
                    SELECT email FROM spent WHERE id = ?""", id, validFor.toSeconds(), id);
        }
    },

    MYSQL {
        @Override
        void insert(Connection connection, UUID id, String email) throws SQLException {
            Sql.update(
                    connection,
                    "INSERT INTO password_reset (id, email, requested_at) VALUES (?, ?, UTC_TIMESTAMP(6))",
                    id.toString(),
                    email);
        }

        @Override
        Optional<String> spend(Connection connection, UUID id, Duration validFor) throws SQLException {
            if (connection.getAutoCommit()) {
                throw new IllegalStateException("Redeem a token in a transaction, or two callers could both use it.");
            }
            Optional<String> email = Sql.text(connection, """
                    SELECT email FROM password_reset
                    WHERE id = ? AND requested_at > UTC_TIMESTAMP(6) - INTERVAL ? SECOND""", id.toString(), validFor.toSeconds());
            if (email.isEmpty()) {
                return email;
            }
            // A plain read would see the transaction's snapshot, in which a token that was just used is still good.
            // All who redeem for one address lock its rows in this index's order, and so cannot deadlock.
            String unused =
                    Sql.text(connection, """
                    SELECT COUNT(CASE WHEN id = ? AND NOT used THEN 1 END)
                    FROM password_reset FORCE INDEX (by_email) WHERE email = ? FOR UPDATE""", id.toString(), email.get()).orElseThrow();
            if (unused.equals("0")) {
                return Optional.empty();
            }
            Sql.update(
                    connection,
                    "UPDATE password_reset FORCE INDEX (by_email) SET used = TRUE WHERE email = ?",
                    email.get());
            return email;
        }
    };

    static ResetTable on(Connection connection) throws SQLException {
        return Sql.isMySql(connection) ? MYSQL : POSTGRESQL;
    }

    abstract void insert(Connection connection, UUID id, String email) throws SQLException;

    /** If the request is unused and young enough, uses up all for its address, and returns that. */
    abstract Optional<String> spend(Connection connection, UUID id, Duration validFor) throws SQLException;
}
