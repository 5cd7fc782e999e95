package dev.waybill.internal.publish;

import dev.waybill.CommitInDoubtException;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What a publisher is told, which says what has become of its transaction. */
final class PublishErrors {

    private PublishErrors() {}

    static void requireTransaction(Connection connection, String verb, String written) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new IllegalStateException("Cannot " + verb + " on a connection in auto-commit: " + written
                    + " would commit apart from the work. Call setAutoCommit(false) first, or use inTransaction.");
        }
    }

    static WaybillException couldNot(String verb, SQLException error) {
        return new WaybillException(
                "Could not " + verb + ", so roll the transaction back: " + error.getMessage(), error);
    }

    static WaybillException rolledBack(SQLException error) {
        return new WaybillException("The transaction was rolled back: " + error.getMessage(), error);
    }

    static WaybillException inDoubt(Exception error) {
        if (error instanceof CommitInDoubtException known) {
            return known;
        }
        return new CommitInDoubtException(
                "The server's answer was lost during the commit, or does not say how it ended. The work and its events"
                        + " are both there or both gone; check before you repeat it: " + error.getMessage(),
                error);
    }

    /** Without an error from the driver, a manager or its ORM gave up before it sent anything. */
    static boolean leavesInDoubt(Throwable commitError, PublishStore store) {
        List<SQLException> errors = ErrorText.causes(commitError).stream()
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .toList();
        return commitError instanceof CommitInDoubtException
                || (!errors.isEmpty() && errors.stream().noneMatch(store::isRefusal));
    }
}
