package dev.waybill.webhook;

import dev.waybill.ExternalEvent;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event as a customer sees it, with only the headers that were chosen.
 *
 * @param included in lower case
 */
record OutwardEvent(ExternalEvent<byte[]> event, Set<String> included) implements ExternalEvent<byte[]> {

    @Override
    public Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>(event.headers());
        headers.keySet().removeIf(name -> !included.contains(name.toLowerCase(Locale.ROOT)));
        return headers;
    }

    @Override
    public String idempotencyKey() {
        return event.idempotencyKey();
    }

    @Override
    public String id() {
        return event.id();
    }

    @Override
    public String source() {
        return event.source();
    }

    @Override
    public String type() {
        return event.type();
    }

    @Override
    public @Nullable String key() {
        return event.key();
    }

    @Override
    public @Nullable String tenant() {
        return event.tenant();
    }

    @Override
    public long version() {
        return event.version();
    }

    @Override
    public OptionalLong senderVersion() {
        return event.senderVersion();
    }

    @Override
    public Instant time() {
        return event.time();
    }

    @Override
    public String contentType() {
        return event.contentType();
    }

    @Override
    public byte[] payload() {
        return event.payload();
    }

    @Override
    public int attempt() {
        return event.attempt();
    }
}
