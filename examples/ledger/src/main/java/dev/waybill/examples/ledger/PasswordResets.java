package dev.waybill.examples.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Transaction;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Reset requests and their tokens. A token is the request's id and an HMAC of it. It is stored nowhere, so reading the
 * database resets no password, and a mail that is sent again has the same link.
 */
public final class PasswordResets {

    /** Counted from the request, not from the mail. */
    public static final Duration VALID_FOR = Duration.ofMinutes(15);

    private final SecretKeySpec key;

    /** The key is random, the same on every node, used for nothing else, and kept outside the database. */
    public PasswordResets(byte[] key) {
        if (key.length < 32) {
            throw new IllegalArgumentException("The key must have at least 32 bytes, not " + key.length + ".");
        }
        this.key = new SecretKeySpec(key, "HmacSHA256");
    }

    /** Takes the address as the user's account has it, not as it was typed. Returns the event's id. */
    public String request(Transaction tx, String email) throws SQLException {
        Smtp.address(email); // Refuse a bad one now, while there is a caller to tell.
        UUID id = UUID.randomUUID();
        ResetTable.on(tx.connection()).insert(tx.connection(), id, email);
        return tx.publish(new PasswordResetRequested(id, email));
    }

    /**
     * Uses up a token, with all others for its address, and returns the address. Change the password in the same
     * transaction. Empty if the token is false, used or too old.
     */
    public Optional<String> redeem(Connection connection, String token) throws SQLException {
        UUID id;
        try {
            id = UUID.fromString(token.split("\\.", 2)[0]);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        if (!MessageDigest.isEqual(token(id).getBytes(UTF_8), token.getBytes(UTF_8))) {
            return Optional.empty();
        }
        return ResetTable.on(connection).spend(connection, id, VALID_FOR);
    }

    String token(UUID requestId) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            byte[] signature = mac.doFinal(requestId.toString().getBytes(UTF_8));
            return requestId + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + key.getAlgorithm() + ".", e);
        }
    }
}
