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

/** CloudEvents in structured mode, where the body has both the attributes and the data. */
final class Structured {

    private static final String MEDIA_TYPE = "application/cloudevents";

    private Structured() {}

    /** The same event in binary mode. Any other message is returned as it is. */
    static IncomingMessage unwrap(IncomingMessage message) {
        String mediaType = Json.mediaType(Objects.requireNonNullElse(message.contentType(), ""));
        // With attributes, it is in binary mode already, and its data merely has this type.
        if (!mediaType.startsWith(MEDIA_TYPE) || message.attributes().containsKey(Part.ID.attribute)) {
            return message;
        }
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
        byte[] body = new byte[0];
        if (base64 != null) {
            body = decode(base64);
        } else if (data != null) {
            boolean isText = contentType != null && !Json.isJson(contentType);
            body = isText && data.text() != null ? Text.toUtf8("data", data.text()) : data.json();
        }
        return IncomingMessage.of(attributes, message.headers(), contentType, body);
    }

    private static byte[] decode(Member base64) {
        try {
            return Base64.getDecoder().decode(Objects.requireNonNullElse(base64.text(), "{}"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The member data_base64 is not Base64.", e);
        }
    }
}
