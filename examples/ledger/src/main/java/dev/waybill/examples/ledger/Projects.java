package dev.waybill.examples.ledger;

import dev.waybill.Transaction;
import java.math.BigDecimal;
import java.sql.SQLException;

/** Finished projects. */
public final class Projects {

    private Projects() {}

    public static void record(Transaction tx, String projectId, BigDecimal cost) throws SQLException {
        Money.requirePositive(cost);
        Sql.update(tx.connection(), "INSERT INTO project (id, cost) VALUES (?, ?)", projectId, cost);
        tx.publish(new ProjectRecorded(projectId, cost));
    }
}
