package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Store.Fault;
import java.sql.SQLException;

/** What the server's error codes mean. SQLSTATEs say too little: a deadlock and a lock timeout can share one. */
final class Errors {
    private static final int ROW_NEWER_THAN_SNAPSHOT = 1020;
    private static final int LOCK_TIMEOUT = 1205;
    private static final int LOCK_TABLE_FULL = 1206;
    private static final int DEADLOCK = 1213;
    private static final int ROLLED_BACK_BY_REPLICATION = 3101;
    private static final int NO_WAIT = 3572;
    private static final String LINK_FAILURE = "08S01";

    private Errors() {}

    static Fault classify(SQLException error) {
        if (isReadOnly(error) || lostSession(error)) {
            return Fault.UNAVAILABLE;
        }
        return switch (error.getErrorCode()) {
            case DEADLOCK, LOCK_TIMEOUT, NO_WAIT, ROW_NEWER_THAN_SNAPSHOT -> Fault.CONFLICT;
            // Disk full, shutting down, tablespace full.
            case 1021, 1053, 1114 -> Fault.UNAVAILABLE;
            // Denied a database, a table, a column, an operation, a procedure.
            case 1044, 1142, 1143, 1227, 1370 -> Fault.FORBIDDEN;
            default -> "40001".equals(error.getSQLState()) ? Fault.CONFLICT : Fault.OTHER;
        };
    }

    /** The server by an option, the transaction, or the storage engine. */
    static boolean isReadOnly(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1290 -> String.valueOf(error.getMessage()).contains("read-only");
            case 1792, 1836 -> true;
            default -> false;
        };
    }

    /** What each server answers to NOWAIT. */
    static boolean isLockTaken(SQLException error) {
        return error.getErrorCode() == NO_WAIT || error.getErrorCode() == LOCK_TIMEOUT;
    }

    /** No such table, or no such procedure. */
    static boolean isNoSuchObject(SQLException error) {
        return error.getErrorCode() == 1146 || error.getErrorCode() == 1305;
    }

    static boolean refusesCommit(SQLException error) {
        return switch (error.getErrorCode()) {
            case DEADLOCK, LOCK_TIMEOUT, ROW_NEWER_THAN_SNAPSHOT, ROLLED_BACK_BY_REPLICATION -> true;
            default -> isReadOnly(error);
        };
    }

    static boolean undoesTransaction(SQLException error, Server server) {
        return switch (error.getErrorCode()) {
            case DEADLOCK, LOCK_TABLE_FULL, ROW_NEWER_THAN_SNAPSHOT -> true;
            case LOCK_TIMEOUT -> server.timeoutUndoesAll();
            default -> lostSession(error) || LINK_FAILURE.equals(error.getSQLState());
        };
    }

    /** A driver that fails over says so in one of these ways, and its connection then works again, in another session. */
    private static boolean lostSession(SQLException error) {
        return switch (String.valueOf(error.getSQLState())) {
            case "25S03", "08007", "08S02" -> true;
            default -> false;
        };
    }
}
