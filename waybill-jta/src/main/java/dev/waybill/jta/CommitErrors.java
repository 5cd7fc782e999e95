package dev.waybill.jta;

import dev.waybill.CommitInDoubtException;
import dev.waybill.WaybillException;
import jakarta.transaction.HeuristicMixedException;
import jakarta.transaction.HeuristicRollbackException;
import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Puts a failed commit in the core's terms. A {@link RollbackException} proves nothing: Agroal reports any error in the
 * commit of a non-XA connection as a rollback, a lost answer included, and Narayana keeps the driver's error only as a
 * suppressed one. So that error is made the cause, and the core judges it.
 */
final class CommitErrors {

    private CommitErrors() {}

    /** After a commit, the error is a callback's, and any rollback in it is another transaction's. */
    static RuntimeException explain(Exception error, boolean committed) {
        List<Throwable> all = new ArrayList<>();
        collect(error, all);
        Throwable reason =
                all.stream().filter(SQLException.class::isInstance).findFirst().orElse(error);
        if (all.stream().anyMatch(CommitErrors::isUnknownOutcome)) {
            return keeping(
                    error,
                    new CommitInDoubtException(
                            "The JTA manager does not know how the commit ended. The work in Waybill's database and its"
                                    + " events are both there or both gone; check before you repeat it: " + reason,
                            reason));
        }
        if (error instanceof RuntimeException callback
                && (committed || all.stream().noneMatch(RollbackException.class::isInstance))) {
            return callback;
        }
        for (Throwable each : all) {
            // Waybill's own last step has stopped the commit, and says why.
            if (each instanceof RollbackException
                    && each.getCause() instanceof WaybillException own
                    && !(own instanceof CommitInDoubtException)) {
                return own;
            }
        }
        return keeping(
                error,
                reason instanceof SQLException
                        ? new WaybillException("The commit failed: " + reason.getMessage(), reason)
                        : new WaybillException("The JTA transaction was rolled back: " + why(error), error));
    }

    private static boolean isUnknownOutcome(Throwable error) {
        return error instanceof HeuristicMixedException
                || error instanceof HeuristicRollbackException
                || error instanceof SystemException;
    }

    private static String why(Throwable error) {
        Throwable cause = error.getCause();
        return error + (cause == null ? "" : ", caused by " + cause);
    }

    private static WaybillException keeping(Exception original, WaybillException explained) {
        if (!original.equals(explained.getCause())) {
            explained.addSuppressed(original);
        }
        return explained;
    }

    private static void collect(Throwable error, List<Throwable> all) {
        if (!all.contains(error)) {
            all.add(error);
            if (error.getCause() != null) {
                collect(error.getCause(), all);
            }
            Arrays.stream(error.getSuppressed()).forEach(each -> collect(each, all));
        }
    }
}
