package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.ExternalEvent;
import dev.waybill.spi.CloudEvents;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The id by which a receiver recognises a repeat. Receivers remember it, so how it is made never changes. */
final class WebhookId {

    /** A version 7 UUID, as Waybill generates. Other UUIDs are often an entity's id, which two sources may both use. */
    private static final Pattern GENERATED =
            Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}");

    private WebhookId() {}

    /** A digest and not the parts joined, which could be longer than the 255 characters that receivers commonly keep. */
    static String of(ExternalEvent<?> event) {
        Map<String, String> attributes = CloudEvents.attributes(event);
        String tenant = event.tenant() == null ? attributes.get("sendertenantid") : event.tenant();
        if ((event.tenant() == null && event.keepsBareId())
                || (tenant == null && GENERATED.matcher(event.id()).matches())) {
            return event.id();
        }
        String name = attributes.get("source") + "\0" + event.id() + (tenant == null ? "" : "\0" + tenant);
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    }
}
