package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** FAILED events, and what operators do about them. Every call commits, and a change is recorded with its actor. */
public interface FailureStore {

    List<Failure> list(Connection connection, int subscription, int limit) throws SQLException;

    boolean retry(Connection connection, int subscription, long position, String actor) throws SQLException;

    boolean skip(Connection connection, int subscription, long position, String actor, String reason)
            throws SQLException;

    /** One FAILED event. */
    record Failure(StoredEvent event, int attempts, String error, Instant failedAt) {}
}
