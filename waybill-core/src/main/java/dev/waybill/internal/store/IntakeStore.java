package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What runs for every incoming message: the claims that all inboxes share, what is remembered of those that were pruned,
 * and the senders' versions. Events are written through {@link PublishStore}.
 */
public interface IntakeStore {

    /** The transaction holds keys, which a frozen client must not keep from the node that takes over. */
    Duration PATIENCE = Duration.ofSeconds(15);

    /** What {@link Start#read} reads. */
    String START = """
            SELECT {time {now}}, {millis claim_retention}, (SELECT MAX(id) FROM waybill_set_aside) IS NOT NULL
            FROM waybill_installation""";

    /** Commits, unless the work throws. Runs it in a READ COMMITTED transaction, with {@link #PATIENCE}. */
    <T> T inTransaction(Connection connection, Work<T> work) throws SQLException;

    /**
     * Claims in the order given, and waits for transactions that are claiming the same.
     *
     * @param claims at least one, all different
     * @return those that were not claimed before
     */
    Set<Identity> claim(Connection connection, List<Claim> claims) throws SQLException;

    /** Of those that are claimed. A claim without a fingerprint gives an empty one. */
    Map<Identity, byte[]> fingerprints(Connection connection, List<Identity> messages) throws SQLException;

    /** Undoes claims that this transaction has made. */
    void giveBack(Connection connection, List<Identity> messages) throws SQLException;

    /** It leaves out the scopes in which nothing was pruned. */
    Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException;

    /** Locks the keys in the order given. It leaves out those that are new, which must then be saved. */
    Map<VersionKey, Latest> lockVersions(Connection connection, List<VersionKey> keys) throws SQLException;

    void saveVersions(Connection connection, Map<VersionKey, Latest> keys) throws SQLException;

    /** What a transaction does. */
    interface Work<T> {
        T run(Start start) throws SQLException;
    }

    /**
     * How things stood when a transaction began.
     *
     * @param oldest the database's time less the claim retention
     */
    record Start(Instant now, Instant oldest, boolean anySetAside) {

        public static Start read(ResultSet row) throws SQLException {
            Instant now = Columns.instant(row, 1);
            return new Start(now, now.minusMillis(row.getLong(2)), row.getBoolean(3));
        }
    }

    /** What tells a message from all others. */
    record Identity(String source, String id) {

        public static Identity read(ResultSet row) throws SQLException {
            return new Identity(Columns.text(row, 1), Columns.text(row, 2));
        }
    }

    /** A new claim. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Claim(
            Identity identity,
            byte[] fingerprint,
            long senderKey,
            @Nullable Long version,
            @Nullable Instant time) {}

    /** The messages of one source and one hashed key. */
    record Scope(String source, long senderKey) {

        public static final Scope EVERY_SOURCE = everyKeyOf("");

        public static Scope everyKeyOf(String source) {
            return new Scope(source, 0);
        }
    }

    /** No message of a scope whose claim was pruned had a higher version or a later time. */
    record Bounds(long version, Instant time) {}

    /** The consumer stands for an inbox and a source. */
    record VersionKey(String consumer, String key) {

        public static VersionKey read(ResultSet row) throws SQLException {
            return new VersionKey(Columns.text(row, 1), Columns.text(row, 2));
        }
    }

    /**
     * The newest that an inbox has had of a key.
     *
     * @param time the latest of its messages' times, or null if the version was stored without one
     * @param restartedAt the time of the message with which the sender's versions last started again
     */
    record Latest(
            long version, @Nullable Instant time, @Nullable Instant restartedAt) {

        /** It follows a {@link VersionKey}. */
        public static Latest read(ResultSet row) throws SQLException {
            return new Latest(row.getLong(3), Columns.optionalInstant(row, 4), Columns.optionalInstant(row, 5));
        }
    }
}
