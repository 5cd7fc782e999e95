package dev.waybill.internal.store;

import dev.waybill.internal.store.InboxStore.Identity;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The claims that all inboxes share, and what is remembered of those that were pruned. */
public interface InboxClaimStore {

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

    /** Starts a claim's window anew. */
    void renew(Connection connection, Identity message) throws SQLException;

    /** It leaves out the scopes in which nothing was pruned. */
    Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException;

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
}
