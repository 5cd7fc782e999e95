package dev.waybill.transport.rabbitmq;

import dev.waybill.Event;
import java.time.Instant;
import java.util.Map;

/** An event to hand straight to a destination, so that a test decides what is in each batch. */
@SuppressWarnings("ArrayRecordComponent")
record Sample(
        String id, String source, String type, String key, Map<String, String> headers, byte[] payload, String tenant)
        implements Event<byte[]> {

    static Sample of(String id) {
        return new Sample(id, "/test", "test.happened", "key-" + id, Map.of(), new byte[10], null);
    }

    Sample from(String other) {
        return new Sample(id, other, type, key, headers, payload, tenant);
    }

    Sample ofType(String other) {
        return new Sample(id, source, other, key, headers, payload, tenant);
    }

    Sample withKey(String other) {
        return new Sample(id, source, type, other, headers, payload, tenant);
    }

    Sample withHeader(String name, String value) {
        return new Sample(id, source, type, key, Map.of(name, value), payload, tenant);
    }

    Sample ofTenant(String other) {
        return new Sample(id, source, type, key, headers, payload, other);
    }

    Sample ofSize(int bytes) {
        return new Sample(id, source, type, key, headers, new byte[bytes], tenant);
    }

    @Override
    public long version() {
        return key == null ? 0 : 1;
    }

    @Override
    public Instant time() {
        return Instant.now();
    }

    @Override
    public String contentType() {
        return "application/octet-stream";
    }

    @Override
    public int attempt() {
        return 1;
    }
}
