package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Adding and removing a subscription's pending rows, by their events' positions. The caller holds their lanes. */
public interface PendingStore {

    /** Copies events from the log. The first of a key that has no rows yet is due; if they are ordered, the others wait. */
    void park(Connection connection, int subscription, List<Long> positions, boolean ordered) throws SQLException;

    /** Removes rows, and makes the next row of each of their keys due. */
    void release(Connection connection, int subscription, List<Long> positions) throws SQLException;

    /** Puts events on record as skipped by an action, claims them, and releases their rows. */
    void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException;

    /** Removes the subscription's claims on the log's events from a position on. */
    void unclaimFrom(Connection connection, int subscription, long from, TenantFilter whose) throws SQLException;
}
