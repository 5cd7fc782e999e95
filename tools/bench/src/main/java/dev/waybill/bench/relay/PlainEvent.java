package dev.waybill.bench.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.Event;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** A payment's event as a relay would get it, made without a database. */
record PlainEvent(Payment payment) implements Event<byte[]> {

    private static final ObjectMapper JSON = new ObjectMapper();

    /** The payment's id in an event's payload, or -1 if it has none. */
    static int idIn(byte[] payload) {
        try {
            return JSON.readTree(payload).path("id").asInt(-1);
        } catch (IOException e) {
            return -1;
        }
    }

    @Override
    public String id() {
        return new UUID(0, payment.id()).toString();
    }

    @Override
    public String source() {
        return Payment.SOURCE;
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
        return payment.id() / Shape.USUAL.keys() + 1;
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
