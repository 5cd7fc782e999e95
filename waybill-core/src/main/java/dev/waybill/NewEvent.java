package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.TypeVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event to publish, for when a payload alone does not say enough. It is immutable: use what each call returns. */
public final class NewEvent {

    private final @Nullable String type;
    private final Object payload;
    private final @Nullable String contentType;
    private @Nullable String id;
    private @Nullable String key;
    private @Nullable String source;
    private @Nullable String tenant;
    private @Nullable Instant time;
    private @Nullable Instant dueAt;
    private @Nullable Duration delay;
    private Map<String, String> headers = Map.of();

    private NewEvent(@Nullable String type, Object payload, @Nullable String contentType) {
        this.type = type;
        this.payload = payload;
        this.contentType = contentType;
    }

    /** A typed payload whose class names its event type. */
    public static NewEvent of(Object payload) {
        return new NewEvent(null, typed(payload), null);
    }

    /** A typed payload under the given event type. */
    public static NewEvent of(String type, Object payload) {
        return new NewEvent(Names.eventType(type), typed(payload), null);
    }

    /** JSON text, which is stored exactly as it is given. */
    public static NewEvent json(String type, String json) {
        return new NewEvent(Names.eventType(type), Text.toUtf8("payload", json), "application/json");
    }

    /** Raw bytes. They are checked only if the content type says JSON. */
    public static NewEvent bytes(String type, String contentType, byte[] payload) {
        return new NewEvent(
                Names.eventType(type), required("payload", payload).clone(), Names.label("content type", contentType));
    }

    /**
     * Uses this id in place of a new UUIDv7. Publishing the same source and id again delivers nothing new, but takes the
     * place of a scheduled event that is still waiting.
     */
    public NewEvent withId(String id) {
        NewEvent copy = copy();
        copy.id = Names.identifier("event id", id);
        return copy;
    }

    /** Orders the event after those published before it with this key. It replaces the payload's {@link EventKey}. */
    public NewEvent withKey(String key) {
        NewEvent copy = copy();
        copy.key = Names.identifier("key", key);
        return copy;
    }

    /** Uses this source in place of the node's. */
    public NewEvent withSource(String source) {
        NewEvent copy = copy();
        copy.source = Names.identifier("source", source);
        return copy;
    }

    /** Publishes it for this tenant, in place of the thread's. Its id and its key are then that tenant's own. */
    public NewEvent withTenant(String tenant) {
        NewEvent copy = copy();
        copy.tenant = Names.tenant(tenant);
        return copy;
    }

    /** Publishes it for no tenant, although the thread is in one. */
    public NewEvent withoutTenant() {
        NewEvent copy = copy();
        copy.tenant = "";
        return copy;
    }

    /** Says which version of its type a raw payload or a map has. A class with {@link EventType} always has its own. */
    public NewEvent withTypeVersion(int version) {
        return withHeader(TypeVersion.HEADER, Integer.toString(TypeVersion.require(version)));
    }

    /** Says when the event happened, to the microsecond. It has no effect on order or on when it is delivered. */
    public NewEvent withTime(Instant time) {
        NewEvent copy = copy();
        copy.time = Arguments.time("time", time);
        return copy;
    }

    /**
     * Publishes the event at this time, by the database's clock. It takes its version then. Until then it can be
     * cancelled, rescheduled, or replaced by another event with its id.
     */
    public NewEvent scheduledAt(Instant due) {
        NewEvent copy = copy();
        copy.dueAt = Arguments.time("due time", due);
        copy.delay = null;
        return copy;
    }

    /** Like {@link #scheduledAt}, so long after the call that publishes it. */
    public NewEvent scheduledAfter(Duration delay) {
        NewEvent copy = copy();
        copy.delay = Arguments.between("delay", delay, Duration.ZERO, Duration.ofDays(36_500));
        copy.dueAt = null;
        return copy;
    }

    /** Adds or replaces a header. Names are ASCII letters, digits, dots, dashes and underscores. */
    public NewEvent withHeader(String name, String value) {
        return withHeaders(Collections.singletonMap(name, value));
    }

    public NewEvent withHeaders(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(required("headers", more));
        Names.headers(all);
        NewEvent copy = copy();
        copy.headers = Collections.unmodifiableMap(all);
        return copy;
    }

    /** The event type, or null if the payload's class gives it. */
    public @Nullable String type() {
        return type;
    }

    /** The typed payload, or the bytes of a raw one. */
    public Object payload() {
        return payload instanceof byte[] bytes ? bytes.clone() : payload;
    }

    /** The content type of a raw payload, or null for a typed one. */
    public @Nullable String contentType() {
        return contentType;
    }

    public @Nullable String id() {
        return id;
    }

    public @Nullable String key() {
        return key;
    }

    public @Nullable String source() {
        return source;
    }

    /** Null if it takes the thread's, and empty after {@link #withoutTenant}. */
    public @Nullable String tenant() {
        return tenant;
    }

    public @Nullable Instant time() {
        return time;
    }

    public @Nullable Instant dueAt() {
        return dueAt;
    }

    public @Nullable Duration delay() {
        return delay;
    }

    public Map<String, String> headers() {
        return headers;
    }

    private NewEvent copy() {
        NewEvent copy = new NewEvent(type, payload, contentType);
        copy.id = id;
        copy.key = key;
        copy.source = source;
        copy.tenant = tenant;
        copy.time = time;
        copy.dueAt = dueAt;
        copy.delay = delay;
        copy.headers = headers;
        return copy;
    }

    private static Object typed(Object payload) {
        if (required("payload", payload) instanceof CharSequence || payload instanceof byte[]) {
            throw new IllegalArgumentException("Text and bytes are not typed payloads, and would be encoded twice."
                    + " Use NewEvent.json(type, text) or NewEvent.bytes(type, contentType, bytes).");
        }
        if (payload instanceof NewEvent) {
            throw new IllegalArgumentException("The payload is already a NewEvent. Publish it as it is.");
        }
        return payload;
    }
}
