package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.ExternalEvent;
import java.time.Instant;
import java.util.Map;

/** An event to give to a sender directly. */
record Sample(String id, String key, Map<String, String> headers, boolean keepsBareId)
        implements ExternalEvent<byte[]> {

    /** From the Standard Webhooks test vector. */
    static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

    static final String OTHER_SECRET = "whsec_b3RoZXItb3RoZXItb3RoZXItb3RoZXI=";
    static final String BODY = "{\"test\": 2432232314}";
    static final Sample PLAIN = withKey("k");

    Sample(String id, String key, Map<String, String> headers) {
        this(id, key, headers, false);
    }

    static Sample withKey(String key) {
        return new Sample("1", key, Map.of());
    }

    @Override
    public String source() {
        return "/shop";
    }

    @Override
    public String type() {
        return "invoice.paid";
    }

    @Override
    public long version() {
        return 3;
    }

    @Override
    public Instant time() {
        return Instant.EPOCH;
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public byte[] payload() {
        return BODY.getBytes(UTF_8);
    }

    @Override
    public int attempt() {
        return 1;
    }

    @Override
    public String idempotencyKey() {
        throw new UnsupportedOperationException("A webhook's id does not depend on its listener.");
    }
}
