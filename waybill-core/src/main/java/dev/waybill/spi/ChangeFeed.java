package dev.waybill.spi;

import dev.waybill.SetupException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;

/**
 * Tells a node of commits as the database logs them, so that it need not poll. It carries no events: whatever it
 * misses or repeats costs only time. {@code waybill-cdc} has one for each database.
 */
@InternalApi
public interface ChangeFeed {

    /** Prepares one attempt at following the tables. It returns at once, and connects to nothing. */
    Follower follower(Tables tables);

    /** The node runs this on a thread of its own, polls when it ends, and then asks for another. */
    @InternalApi
    interface Follower extends AutoCloseable {

        /**
         * Connects, and reports commits until it is closed. It must throw within seconds if the stream goes silent. The
         * message of what it throws is logged, so it must hold no secret.
         *
         * @throws SetupException if the server is not set up for it, with what to change
         */
        void follow(Signals signals) throws SQLException, IOException;

        /** Makes {@link #follow} end. It is called from any thread, at any time, and perhaps twice. */
        @Override
        void close();
    }

    /** What a follower reports. No call blocks, and a commit may be reported before other sessions can see it. */
    @InternalApi
    interface Signals {

        /** Every commit from now on will be reported. */
        void live();

        /** A transaction that inserted into {@link Tables#outbox} has committed. */
        void published();

        /** The same, with the transaction's 64-bit id on PostgreSQL, by which the node knows when it can be seen. */
        void published(long transaction);

        /** A transaction that inserted into one of {@link Tables#others} has committed. */
        void changed();

        /** Something that the operator should know. The same text is logged only once. */
        void warn(String text);
    }

    /**
     * An installation's tables. Only inserts matter.
     *
     * @param schema as the catalog spells it; on MySQL and MariaDB, the database
     */
    @InternalApi
    record Tables(String schema, String prefix) {

        public String outbox() {
            return prefix + "outbox";
        }

        /** Where work appears that is no new event: operators' changes, new lanes, retries, and schedules. */
        public Set<String> others() {
            return Set.of(prefix + "action", prefix + "cursor", prefix + "pending", prefix + "scheduled");
        }
    }
}
