package dev.waybill.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/**
 * What the audit's SQL file finds in the business tables.
 *
 * @param applied events that have an effect
 * @param duplicated effects beyond an event's first
 * @param outOfOrder events applied after a later one of the same invoice or product
 * @param unexplained effects of no committed event
 * @param wrongBalances accounts whose balance is not the sum of their lines
 * @param wrongStock products whose stock is not the sum of their movements
 */
record Audit(
        long published,
        long applied,
        long lost,
        long duplicated,
        long outOfOrder,
        long unexplained,
        BigDecimal debits,
        BigDecimal credits,
        long unbalancedEntries,
        long wrongBalances,
        long wrongStock) {

    static Audit of(Connection connection, Dialect dialect) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query(dialect.auditFile()))) {
            row.next();
            return new Audit(
                    row.getLong("published"),
                    row.getLong("applied"),
                    row.getLong("lost"),
                    row.getLong("duplicated"),
                    row.getLong("out_of_order"),
                    row.getLong("unexplained"),
                    row.getBigDecimal("debits"),
                    row.getBigDecimal("credits"),
                    row.getLong("unbalanced_entries"),
                    row.getLong("wrong_balances"),
                    row.getLong("wrong_stock"));
        }
    }

    /** Entry by entry, since two errors can cancel in the totals. */
    boolean debitsEqualCredits() {
        return unbalancedEntries == 0;
    }

    boolean passed() {
        return lost == 0
                && duplicated == 0
                && outOfOrder == 0
                && unexplained == 0
                && debitsEqualCredits()
                && wrongBalances == 0
                && wrongStock == 0;
    }

    private static String query(String file) {
        try (InputStream in = Objects.requireNonNull(Audit.class.getResourceAsStream(file))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
