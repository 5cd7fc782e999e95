package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.ForeignJson;
import dev.waybill.internal.event.ForeignJson.Member;
import dev.waybill.internal.event.Json;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CloudEvents in structured mode, where the body has both the attributes and the data. */
final class Structured {

    static final String JSON = "application/cloudevents+json";
    static final String BATCH = "application/cloudevents-batch+json";

    private static final String MEDIA_TYPE = "application/cloudevents";
    private static final String CONTENT_TYPE = "datacontenttype";
    private static final String SENDERS_TENANT = "sendertenantid";
    private static final Set<String> TENANT = Set.of(Part.TENANT.attribute, SENDERS_TENANT);
    private static final Set<String> DATA = Set.of("data", "data_base64");

    private Structured() {}

    /** The same event in binary mode. Any other message is returned as it is. */
    static IncomingMessage unwrap(IncomingMessage message) {
        if (!isStructured(mediaTypeOf(message))) {
            return message;
        }
        requireOneEvent(message);
        Json.problem(message.body()).ifPresent(problem -> {
            throw new IllegalArgumentException("The body " + problem + ".");
        });
        Map<String, Member> members = members(message);
        members.forEach((name, member) -> {
            if (member.text() == null && !DATA.contains(name)) {
                throw new IllegalArgumentException("The attribute " + Text.quote(name) + " is not a single value.");
            }
        });
        Map<String, String> attributes = attributes(message, members);
        return IncomingMessage.of(attributes, message.headers(), attributes.get(CONTENT_TYPE), data(members));
    }

    /** Like {@link #unwrap}, for a message that may be unreadable: what cannot be read is left out. */
    static IncomingMessage salvage(IncomingMessage message) {
        if (!isStructured(mediaTypeOf(message))) {
            return message;
        }
        try {
            requireOneEvent(message);
            return IncomingMessage.of(attributes(message, members(message)), message.headers(), null, dataOf(message));
        } catch (IllegalArgumentException unreadable) {
            // Not the type, which decides whether the body is sealed and may be wrong for it.
            Map<String, String> whose = new LinkedHashMap<>(message.attributes());
            whose.keySet().retainAll(Set.of(Part.SOURCE.attribute, Part.KEY.attribute, Part.TENANT.attribute));
            return IncomingMessage.of(whose, message.headers(), null, new byte[0]);
        }
    }

    /** Its data, whatever is wrong with its attributes. The whole body if the data cannot be told from the rest. */
    static byte[] dataOf(IncomingMessage message) {
        if (!isStructured(mediaTypeOf(message))) {
            return message.body();
        }
        try {
            return data(ForeignJson.members(message.body()));
        } catch (IllegalArgumentException unreadable) {
            return message.body();
        }
    }

    /** The content type alone decides, since some senders repeat a structured event's attributes as headers. */
    static boolean isStructured(@Nullable String contentType) {
        return contentType != null && Json.mediaType(contentType).startsWith(MEDIA_TYPE);
    }

    static String mediaTypeOf(IncomingMessage message) {
        return Json.mediaType(Objects.requireNonNullElse(
                message.contentType(), message.attributes().getOrDefault(CONTENT_TYPE, "")));
    }

    private static void requireOneEvent(IncomingMessage message) {
        String mediaType = mediaTypeOf(message);
        if (mediaType.equals(BATCH)) {
            throw new IllegalArgumentException("The body is a batch, and taking in reads one CloudEvent per message."
                    + " Hand it to the intake or have it sent again, and discard this copy.");
        }
        if (!mediaType.equals(JSON)) {
            throw new IllegalArgumentException("The content type is " + Text.quote(mediaType)
                    + ". An inbox reads CloudEvents in binary mode or as JSON.");
        }
    }

    private static Map<String, Member> members(IncomingMessage message) {
        Map<String, Member> members = ForeignJson.members(message.body());
        if (!members.containsKey("specversion") && message.attributes().containsKey(Part.ID.attribute)) {
            // It may be data under the wrong label, and its fields would become headers, which are not sealed.
            throw new IllegalArgumentException(
                    "The content type says that the body is a whole CloudEvent, and it has no specversion.");
        }
        return members;
    }

    /** The body's, and the transport's where the body has none. The transport's content type is that of the whole. */
    private static Map<String, String> attributes(IncomingMessage message, Map<String, Member> members) {
        Map<String, String> attributes = new LinkedHashMap<>(message.attributes());
        attributes.remove(CONTENT_TYPE);
        // A payload that was published for one tenant must not speak for another.
        boolean namesTenant = TENANT.stream().anyMatch(attributes::containsKey);
        // Nor may one that was relayed for none, which the transport shows as a CloudEvent without a tenant.
        boolean wrapped = attributes.containsKey("specversion");
        members.forEach((name, member) -> {
            if (member.text() != null && !DATA.contains(name) && !(namesTenant && TENANT.contains(name))) {
                attributes.put(wrapped && TENANT.contains(name) ? SENDERS_TENANT : name, member.text());
            }
        });
        return attributes;
    }

    private static byte[] data(Map<String, Member> members) {
        Member base64 = members.get("data_base64");
        if (base64 != null) {
            return decode(base64);
        }
        Member data = members.get("data");
        if (data == null) {
            return new byte[0];
        }
        Member contentType = members.get(CONTENT_TYPE);
        boolean isText = contentType != null && contentType.text() != null && !Json.isJson(contentType.text());
        return isText && data.text() != null ? Text.toUtf8("data", data.text()) : data.json();
    }

    private static byte[] decode(Member base64) {
        try {
            return Base64.getDecoder().decode(Objects.requireNonNullElse(base64.text(), "{}"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The member data_base64 is not Base64.", e);
        }
    }
}
