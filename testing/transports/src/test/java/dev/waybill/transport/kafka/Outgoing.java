package dev.waybill.transport.kafka;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** An event to give to a destination directly. Its type can name its topic. */
@SuppressWarnings("ArrayRecordComponent") // None is ever compared.
record Outgoing(String id, String type, String key, byte[] payload, String tenant) implements Event<byte[]> {

    Outgoing(String id, String type, String key, byte[] payload) {
        this(id, type, key, payload, null);
    }

    static Outgoing of(String id, String type) {
        return of(id, type, 10);
    }

    static Outgoing of(String id, String type, int bytes) {
        return new Outgoing(id, type, "key-" + id, new byte[bytes]);
    }

    static List<Receipt> send(Destination destination, Outgoing... events) {
        return send(destination, Wait.DEADLINE, events);
    }

    static List<Receipt> send(Destination destination, Duration deadline, Outgoing... events) {
        return destination.send(List.of(events), deadline);
    }

    /** A receipt as text, for one assertion on its kind and its cause. */
    static String gist(Receipt receipt) {
        if (receipt instanceof Receipt.Refused refused) {
            return (refused.permanent() ? "refused for good: " : "refused: ")
                    + refused.cause().getMessage();
        }
        return receipt instanceof Receipt.Unconfirmed unconfirmed
                ? "unconfirmed: " + unconfirmed.cause().getMessage()
                : "confirmed";
    }

    @Override
    public String source() {
        return "/test";
    }

    @Override
    public long version() {
        return key == null ? 0 : 1;
    }

    @Override
    public Instant time() {
        return Instant.now().minusSeconds(3600);
    }

    @Override
    public Map<String, String> headers() {
        return Map.of();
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
