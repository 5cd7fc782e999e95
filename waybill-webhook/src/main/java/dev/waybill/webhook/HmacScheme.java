package dev.waybill.webhook;

import dev.waybill.IncomingMessage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A header with the HMAC of the body alone, which may follow the hash's name, as in {@code sha256=HEX}.
 *
 * @param reader is given only the body, since every header could have been changed
 */
record HmacScheme(String header, HmacKeys keys, Function<byte[], IncomingMessage> reader) implements Scheme {

    /** Without a content type, so that the inbox goes by the body. */
    static IncomingMessage plain(byte[] body) {
        return IncomingMessage.of(Map.of("id", SignedBody.digest(body)), Map.of(), null, body);
    }

    @Override
    public Scheme withSecret(String secret) {
        return new HmacScheme(header, keys.with(secret), reader);
    }

    @Override
    public boolean signsTime() {
        return false;
    }

    @Override
    public Verdict verify(ReceivedHeaders headers, byte[] body, Window window) {
        String given = headers.only(header);
        if (given == null) {
            return Verdict.refused(400, "It needs one " + header + ". Does the sender have a secret?");
        }
        String prefix = keys.hash() + "=";
        String signature =
                given.regionMatches(true, 0, prefix, 0, prefix.length()) ? given.substring(prefix.length()) : given;
        return keys.verify("", body, List.of(signature))
                ? Verdict.genuine(reader.apply(body))
                : Verdict.mismatch(header);
    }
}
