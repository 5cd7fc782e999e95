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
import org.jspecify.annotations.Nullable;

/** CloudEvents in structured mode, where the body has both the attributes and the data. */
final class Structured {

    private static final String MEDIA_TYPE = "application/cloudevents";

    private Structured() {}

    /** The same event in binary mode. Any other message is returned as it is. */
    static IncomingMessage unwrap(IncomingMessage message) {
        if (!isStructured(message)) {
            return message;
        }
        String mediaType = mediaTypeOf(message);
        if (!mediaType.equals(MEDIA_TYPE + "+json")) {
            throw new IllegalArgumentException("The content type is " + Text.quote(mediaType)
                    + ". An inbox reads one CloudEvent per message, in binary mode or as JSON.");
        }
        Json.problem(message.body()).ifPresent(problem -> {
            throw new IllegalArgumentException("The body " + problem + ".");
        });
        Map<String, Member> members = ForeignJson.members(message.body());
        Member data = members.remove("data");
        Member base64 = members.remove("data_base64");
        Map<String, String> attributes = new LinkedHashMap<>(message.attributes());
        members.forEach((name, member) -> {
            if (member.text() == null) {
                throw new IllegalArgumentException("The attribute " + Text.quote(name) + " is not a single value.");
            }
            attributes.put(name, member.text());
        });
        String contentType = attributes.get("datacontenttype");
        return IncomingMessage.of(attributes, message.headers(), contentType, body(data, base64, contentType));
    }

    /** Its data, whatever is wrong with its attributes. The whole body if the data cannot be told from the rest. */
    static byte[] dataOf(IncomingMessage message) {
        if (!isStructured(message)) {
            return message.body();
        }
        try {
            Map<String, Member> members = ForeignJson.members(message.body());
            Member contentType = members.get("datacontenttype");
            return body(
                    members.get("data"), members.get("data_base64"), contentType == null ? null : contentType.text());
        } catch (IllegalArgumentException unreadable) {
            return message.body();
        }
    }

    /** With attributes, it is in binary mode already, and its data merely has this type. */
    private static boolean isStructured(IncomingMessage message) {
        return mediaTypeOf(message).startsWith(MEDIA_TYPE)
                && !message.attributes().containsKey(Part.ID.attribute);
    }

    private static String mediaTypeOf(IncomingMessage message) {
        return Json.mediaType(Objects.requireNonNullElse(message.contentType(), ""));
    }

    private static byte[] body(@Nullable Member data, @Nullable Member base64, @Nullable String contentType) {
        if (base64 != null) {
            return decode(base64);
        }
        if (data == null) {
            return new byte[0];
        }
        boolean isText = contentType != null && !Json.isJson(contentType);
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
