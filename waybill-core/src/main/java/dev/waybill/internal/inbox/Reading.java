package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Text.quote;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.ForeignJson;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.WireSource;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.TenantMark;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes an event of one message, or throws an {@link IllegalArgumentException} that says why it cannot. */
final class Reading {

    private static final Pattern EPOCH = Pattern.compile("\\d{1,15}(\\.\\d{1,9})?");
    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final BigDecimal FIRST_MILLIS = BigDecimal.valueOf(100_000_000_000L);

    private final InboxSettings inbox;
    private final IncomingMessage message;
    private final Optional<String> notJson;

    private Reading(InboxSettings inbox, IncomingMessage message) {
        this.inbox = inbox;
        this.message = message;
        this.notJson = Json.problem(message.body());
    }

    static OutgoingEvent of(InboxSettings inbox, IncomingMessage given, int maxPayloadBytes) {
        if (given.problem() != null) {
            throw new IllegalArgumentException(given.problem());
        }
        // Base64 and attributes make a structured event larger than its data, but never this much.
        requireAtMost(given, 2L * maxPayloadBytes + (1 << 20), maxPayloadBytes);
        IncomingMessage message = Structured.unwrap(given);
        requireAtMost(message, maxPayloadBytes, maxPayloadBytes);
        return new Reading(inbox, message).event();
    }

    /** As much as can be told of a message that may be unreadable. */
    static @Nullable String partOf(InboxSettings inbox, IncomingMessage given, Part part) {
        if (given.body().length == 0
                && given.attributes().isEmpty()
                && given.headers().isEmpty()) {
            // A transport's notice is nobody's, whatever constants the inbox has.
            return null;
        }
        try {
            return new Reading(inbox, Structured.salvage(given)).find(part);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** As much as can be told of its tenant. */
    static TenantMark markOf(InboxSettings inbox, IncomingMessage given) {
        try {
            return new Reading(inbox, Structured.salvage(given)).mark();
        } catch (RuntimeException unreadable) {
            return TenantMark.NONE;
        }
    }

    private static void requireAtMost(IncomingMessage message, long bytes, int limit) {
        if (message.body().length > bytes) {
            throw new IllegalArgumentException("The body is too large: it takes " + message.body().length
                    + " bytes and the limit is " + limit + ". Raise maxPayloadBytes, or have the sender send less.");
        }
    }

    private OutgoingEvent event() {
        String id = Names.identifier("id", needed(Part.ID));
        String type = Names.eventType(needed(Part.TYPE));
        String key = find(Part.KEY);
        String version = find(Part.VERSION);
        String time = find(Part.TIME);
        // Where versions judge a message, they also drop its repeats for ever. The broker's time would make a late
        // arrival look like the newest.
        if (time == null && !(inbox.dropStale() && key != null && version != null)) {
            time = message.attributes().get(IncomingMessage.BROKER_TIME);
        }
        return new OutgoingEvent(
                        id,
                        false,
                        Names.identifier(
                                "source", Objects.requireNonNullElse(find(Part.SOURCE), inbox.defaultSource())),
                        type,
                        key == null ? null : Names.identifier("key", key),
                        time == null ? null : Arguments.time("time", time(time)).truncatedTo(ChronoUnit.MICROS),
                        contentType(),
                        Json.writeHeaders(Headers.of(message)),
                        message.body(),
                        null,
                        null,
                        true,
                        version == null ? null : version(version),
                        0,
                        List.of())
                .marked(mark());
    }

    /** A service that passes a message on names a tenant that it did not trust itself as {@code sendertenantid}. */
    private TenantMark mark() {
        Locator field = inbox.fields().get(Part.TENANT);
        TenantMark trusted = TenantMark.of(field == null ? null : find(field));
        Map<String, String> attributes = message.attributes();
        return trusted.isNone()
                ? TenantMark.of(attributes.getOrDefault(Part.TENANT.attribute, attributes.get("sendertenantid")))
                        .untrusted()
                : trusted;
    }

    private String needed(Part part) {
        String value = find(part);
        if (value == null) {
            Locator field = inbox.fields().get(part);
            throw new IllegalArgumentException("The message has no " + part.attribute + ": "
                    + (field == null
                            ? "it lacks that CloudEvents attribute. Say where it is with Inbox." + part.attribute
                                    + "()."
                            : "there is nothing at " + quote(field.text()) + ", and no such CloudEvents attribute."));
        }
        return value;
    }

    /** Empty text counts as absent. */
    private @Nullable String find(Part part) {
        Locator field = inbox.fields().get(part);
        String value = field == null ? null : find(field);
        if (value == null || value.isEmpty()) {
            value = message.attributes().get(part.attribute);
        }
        if (part == Part.SOURCE && value != null && value.length() > Names.MAX_BYTES) {
            // Encoding can take a source past the limit that its publisher kept.
            return WireSource.decode(value);
        }
        return value == null || value.isEmpty() ? null : value;
    }

    private @Nullable String find(Locator field) {
        return switch (field.kind()) {
            case CONSTANT -> field.text();
            case HEADER -> header(field.text());
            case JSON -> {
                if (notJson.isPresent() && !isCloudEvent()) {
                    throw new IllegalArgumentException("The body " + notJson.get() + ".");
                }
                yield notJson.isPresent() ? null : ForeignJson.scalarAt(message.body(), field.text());
            }
        };
    }

    /** An attribute answers to the name that it has over HTTP, and among the event's headers. */
    private @Nullable String header(String name) {
        String value = Headers.find(message, name);
        String lower = name.toLowerCase(Locale.ROOT);
        return value == null && lower.startsWith(HttpBinding.PREFIX)
                ? message.attributes().get(lower.substring(HttpBinding.PREFIX.length()))
                : value;
    }

    private String contentType() {
        String given = Objects.requireNonNullElse(
                message.contentType(), message.attributes().getOrDefault("datacontenttype", ""));
        boolean withoutData = message.body().length == 0 && isCloudEvent();
        if (given.isBlank() || (withoutData && Json.isJson(given))) {
            return notJson.isEmpty() ? "application/json" : "application/octet-stream";
        }
        if (Json.isJson(given) && notJson.isPresent()) {
            throw new IllegalArgumentException("The content type says JSON, and the body " + notJson.get() + ".");
        }
        return Names.label("content type", given);
    }

    private boolean isCloudEvent() {
        return message.attributes().containsKey("specversion");
    }

    private static long version(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("The version " + quote(text) + " is not a whole number of 64 bits.", e);
        }
    }

    private static Instant time(String text) {
        if (EPOCH.matcher(text).matches()) {
            BigDecimal number = new BigDecimal(text);
            BigDecimal micros = number.movePointRight(number.compareTo(FIRST_MILLIS) < 0 ? 6 : 3);
            return Instant.EPOCH.plus(micros.longValue(), ChronoUnit.MICROS);
        }
        try {
            return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "The time " + quote(text) + " is neither like 2024-05-17T09:30:00Z nor seconds or milliseconds"
                            + " since 1970.",
                    e);
        }
    }
}
