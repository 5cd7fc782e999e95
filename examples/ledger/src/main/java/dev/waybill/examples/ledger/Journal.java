package dev.waybill.examples.ledger;

import dev.waybill.PermanentFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;

/** The books. Posting does not look for repeats: a listener's writes commit once per event. */
public final class Journal {

    private Journal() {}

    public static void openAccount(Connection connection, String code, String name) throws SQLException {
        Sql.update(connection, "INSERT INTO account (code, name) VALUES (?, ?)", code, name);
    }

    public static void post(Connection connection, JournalEntry entry) throws SQLException {
        // Balances first: under the accounts' locks, each account's entries get their ids in commit order.
        moveBalances(connection, entry);
        long entryId = Sql.insertReturningId(
                connection,
                "INSERT INTO journal_entry (document_type, document_id) VALUES (?, ?)",
                entry.documentType(),
                entry.documentId());
        int number = 0;
        for (JournalEntry.Line line : entry.lines()) {
            number++;
            Sql.update(
                    connection,
                    "INSERT INTO journal_line (entry_id, number, account, debit, credit) VALUES (?, ?, ?, ?, ?)",
                    entryId,
                    number,
                    line.account(),
                    line.debit(),
                    line.credit());
        }
    }

    /** Locks the accounts in the order of their codes, so that two entries cannot deadlock. */
    private static void moveBalances(Connection connection, JournalEntry entry) throws SQLException {
        List<JournalEntry.Line> inLockOrder = entry.lines().stream()
                .sorted(Comparator.comparing(JournalEntry.Line::account))
                .toList();
        for (JournalEntry.Line line : inLockOrder) {
            int found = Sql.update(
                    connection,
                    "UPDATE account SET balance = balance + ? WHERE code = ?",
                    line.change(),
                    line.account());
            if (found == 0) {
                // Trying again cannot help until a person opens the account.
                throw new PermanentFailure("Account " + line.account() + " is not in the chart of accounts.");
            }
        }
    }
}
