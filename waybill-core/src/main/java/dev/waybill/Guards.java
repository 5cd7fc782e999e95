package dev.waybill;

import java.sql.Connection;

/**
 * Two checks for a consumer that gets its messages elsewhere. Call one in the transaction that applies the message,
 * and skip the work if it returns false. Its record commits or rolls back with that work. While another transaction is
 * deciding the same thing, the call waits for it.
 *
 * <p>Consumer names are separate from listener names. Each tenant has its own claims and versions. Both calls refuse a connection in auto-commit.
 */
public interface Guards {

    /** True if this consumer has not claimed this source and id before. */
    boolean claim(Connection connection, String consumer, String source, String id);

    /**
     * True if the version is higher than any that this consumer accepted for the key. It suits messages that carry the
     * whole state. For deltas it is wrong, because a late one would be dropped.
     */
    boolean acceptIfNewer(Connection connection, String consumer, String key, long version);
}
