package dev.waybill.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Reads a body whose signature has been checked. */
final class SignedBody {

    private static final ObjectMapper JSON = new ObjectMapper();

    private SignedBody() {}

    /** Has no members if the body is not JSON. The inbox then sets the message aside, and says what is wrong with it. */
    static JsonNode json(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** An id for a sender that signs none. Unlike the signature, it stays the same when the secret is rotated. */
    static String digest(byte[] body) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(body));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This JVM cannot compute SHA-256.", e);
        }
    }
}
