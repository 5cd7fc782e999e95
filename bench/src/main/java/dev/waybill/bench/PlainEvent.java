package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** A payment's event as a relay would get it, made without a database. */
record PlainEvent(Payment payment) implements Event<byte[]> {

    static final String SOURCE = "/bench";

    @Override
    public String id() {
        return new UUID(0, payment.id()).toString();
    }

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public String type() {
        return Payment.TYPE;
    }

    @Override
    public String key() {
        return payment.account();
    }

    @Override
    public long version() {
        return payment.id() / Measures.KEYS + 1;
    }

    @Override
    public Instant time() {
        return Instant.now();
    }

    @Override
    public Map<String, String> headers() {
        return Map.of();
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public byte[] payload() {
        return payment.json().getBytes(UTF_8);
    }

    @Override
    public int attempt() {
        return 1;
    }
}
