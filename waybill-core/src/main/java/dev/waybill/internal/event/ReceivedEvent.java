package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.NewEvent;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.TenantMark;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stored event with its payload read. */
public class ReceivedEvent<T> implements Event<T> {

    private final StoredEvent stored;
    private final Map<String, String> headers;
    private final T payload;
    private final int attempt;

    private ReceivedEvent(StoredEvent stored, T payload, int attempt) {
        this.stored = stored;
        this.headers = Json.readHeaders(stored.headers());
        this.payload = payload;
        this.attempt = attempt;
    }

    public static Event<byte[]> raw(StoredEvent stored) {
        return raw(stored, 1);
    }

    public static Event<byte[]> raw(StoredEvent stored, int attempt) {
        return new ReceivedEvent<>(stored, stored.payload(), attempt);
    }

    public static <T> ReceivedEvent<T> of(StoredEvent stored, T payload, int attempt) {
        return new ReceivedEvent<>(stored, payload, attempt);
    }

    /** For a unit test. What it does not say is taken from its class's annotations. */
    public static <T> ExternalEvent<T> madeUp(NewEvent given, T payload, Instant now, long version, int attempt) {
        EventTypes types = EventTypes.annotatedOnly();
        Class<?> payloadClass = EventTypes.classOf(given.payload());
        String type = given.type() == null ? types.typeOf(payloadClass) : given.type();
        String key = given.key() == null ? types.keyOf(given.payload()) : given.key();
        int typeVersion = types.versionOf(type, payloadClass);
        TenantMark tenant = TenantMark.of(given.tenant());
        StoredEvent stored = new StoredEvent(
                0,
                Objects.requireNonNullElseGet(given.id(), Uuid7::next),
                tenant.on("source", Objects.requireNonNullElse(given.source(), "/test")),
                type,
                key == null ? null : tenant.on("key", key),
                key == null ? 0 : version,
                Objects.requireNonNullElse(given.time(), now),
                Objects.requireNonNullElse(given.contentType(), "application/json"),
                Json.writeHeaders((typeVersion == 1 ? given : given.withTypeVersion(typeVersion)).headers()),
                new byte[0],
                false,
                null);
        return of(stored, payload, attempt).forExternal(0, false);
    }

    public ExternalEvent<T> forExternal(int subscription, boolean keepsBareId) {
        return new External<>(this, subscription, keepsBareId);
    }

    @Override
    public String id() {
        return stored.id();
    }

    @Override
    public String source() {
        return TenantMark.plainSource(stored.source());
    }

    @Override
    public String type() {
        return stored.type();
    }

    @Override
    public @Nullable String key() {
        return stored.plainKey();
    }

    @Override
    public @Nullable String tenant() {
        return stored.mark().tenant();
    }

    @Override
    public long version() {
        return stored.version();
    }

    @Override
    public boolean incoming() {
        return stored.incoming();
    }

    @Override
    public OptionalLong senderVersion() {
        Long version = stored.senderVersion();
        return version == null ? OptionalLong.empty() : OptionalLong.of(version);
    }

    @Override
    public Instant time() {
        return stored.time();
    }

    @Override
    public Map<String, String> headers() {
        return headers;
    }

    @Override
    public String contentType() {
        return stored.contentType();
    }

    @Override
    public T payload() {
        return payload;
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public String toString() {
        return stored.toString();
    }

    private static final class External<T> extends ReceivedEvent<T> implements ExternalEvent<T> {

        private final int subscription;
        private final boolean keepsBareId;

        External(ReceivedEvent<T> event, int subscription, boolean keepsBareId) {
            super(event.stored, event.payload, event.attempt);
            this.subscription = subscription;
            this.keepsBareId = keepsBareId;
        }

        @Override
        public boolean keepsBareId() {
            return keepsBareId;
        }

        /** The other side remembers it across releases, so how it is made never changes. */
        @Override
        public String idempotencyKey() {
            return UUID.nameUUIDFromBytes((subscription + "\0" + super.stored.source() + "\0" + id()).getBytes(UTF_8))
                    .toString();
        }
    }
}
