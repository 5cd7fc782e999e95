package dev.waybill.internal.store;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** FAILED events. */
public interface FailureStore {

    List<FailedEvent> list(Connection connection, Failures selection, int limit) throws SQLException;

    List<FailureGroup> groups(Connection connection, Failures selection, int limit) throws SQLException;

    /** The positions of the oldest so many, by subscription. */
    Map<Integer, List<Long>> find(Connection connection, Failures selection, int limit) throws SQLException;

    /** Locks those of the events that are still FAILED, and returns them. */
    List<Long> lock(Connection connection, int subscription, List<Long> positions) throws SQLException;

    /** Makes FAILED events due, with no attempts spent. Returns how many. */
    int retry(Connection connection, int subscription, List<Long> positions) throws SQLException;

    /** Puts pending events on record as skipped, and lets their keys go on. Their lanes must be locked. */
    void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException;
}
