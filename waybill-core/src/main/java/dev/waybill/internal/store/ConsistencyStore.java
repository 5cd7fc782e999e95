package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finding and mending what a move to another database has left out of step. */
public interface ConsistencyStore {

    /** It takes one round trip and no lock, and commits. */
    List<Inconsistency> find(Connection connection) throws SQLException;

    /** Makes sure that the table's next number does no harm. The caller holds the registry. */
    void mendSequence(Connection connection, Inconsistency behind) throws SQLException;

    /**
     * Makes a subscription forget the positions that the log does not have. A cursor past the head goes back to the last
     * event that was sequenced before it last moved, since it has seen no later one. The caller holds the registry and
     * the subscription's lanes. The answer is empty if there was nothing to do.
     */
    Optional<Rewind> rewind(Connection connection, int subscription, long head) throws SQLException;

    /**
     * A number that has come further than it can have.
     *
     * @param subscription the id of one that is past the log's head, or null for a table that is past its sequence
     * @param name that of the subscription or the table
     * @param limit the log's head, or the last number drawn
     */
    record Inconsistency(@Nullable Integer subscription, String name, long reached, long limit) {}

    /**
     * What a rewind did.
     *
     * @param position after which events are delivered
     * @param forgotten how many pending events it removed
     */
    record Rewind(long position, int forgotten) {}
}
