package dev.waybill.settings;

import dev.waybill.Inbox;
import dev.waybill.settings.ReceiverSettings.Sender;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An inbox, which reads from at most one of RabbitMQ, Kafka and a webhook. CloudEvents need none of the fields.
 *
 * @param dropStale Whether to drop a message unless its version is the highest yet for its key. Wrong for deltas.
 * @param trustTenant Whether an event gets the tenant that its sender names in the attribute tenantid. Default: false.
 * @param id Where a message's id is.
 * @param type Where a message's event type is.
 * @param key Where a message's key is.
 * @param version Where the sender's version of the key is.
 * @param source Where the sender's name is.
 * @param time Where a message's time is.
 * @param tenant Where a message's tenant is, which is then trusted. It stands in for trust-tenant.
 */
public record InboxSettings(
        @Nullable RabbitSettings rabbitmq,
        @Nullable KafkaSettings kafka,
        @Nullable ReceiverSettings webhook,
        boolean dropStale,
        boolean trustTenant,
        @Nullable Field id,
        @Nullable Field type,
        @Nullable Field key,
        @Nullable Field version,
        @Nullable Field source,
        @Nullable Field time,
        @Nullable Field tenant) {

    private static final int LARGEST_PAYLOAD = 16 << 20;

    /**
     * One of three places.
     *
     * @param header Name of a header.
     * @param json JSON pointer into the body, such as /order/id.
     * @param constant Text that is the same for every message.
     */
    public record Field(
            @Nullable String header,
            @Nullable String json,
            @Nullable String constant) {}

    /** Whoever calls this serves the {@code webhook} section, if there is one. */
    public void applyTo(Inbox inbox, Place place) {
        if (place.allowOneOf("rabbitmq", "kafka", "webhook")) {
            transport(inbox, place);
        }
        if (dropStale) {
            inbox.dropStale();
        }
        field(place.in("id"), id, inbox::id);
        field(place.in("type"), type, inbox::type);
        field(place.in("key"), key, inbox::key);
        field(place.in("version"), version, inbox::version);
        field(place.in("source"), source, inbox::source);
        field(place.in("time"), time, inbox::time);
        field(place.in("tenant"), tenant, inbox::tenant);
        if (trustTenant) {
            place.refuse("It stands in for trust-tenant. Keep one of them.", "tenant");
            inbox.trustTenant();
        }
    }

    private void transport(Inbox inbox, Place place) {
        if (rabbitmq != null && Artifact.RABBITMQ.requiredBy(place.in("rabbitmq"))) {
            rabbitmq.source(place.in("rabbitmq")).ifPresent(inbox::from);
        } else if (kafka != null && Artifact.KAFKA.requiredBy(place.in("kafka"))) {
            kafka.source(place.in("kafka")).ifPresent(inbox::from);
        } else if (webhook != null && Artifact.WEBHOOK.requiredBy(place.in("webhook"))) {
            // Made here only so that its mistakes are shown with the others. Its host knows the node's limit.
            webhook.verifier(place.in("webhook"), LARGEST_PAYLOAD);
            if (webhook.sender() != null) {
                checkFields(webhook.sender(), place);
            }
        }
    }

    private static void checkFields(Sender sender, Place place) {
        if (EnumSet.of(Sender.STANDARD, Sender.SVIX, Sender.HMAC).contains(sender) && !place.has("type")) {
            place.in("type").wrong("This sender signs no event type of its own. Set type.json to /type, say.");
        }
        // With standard such a field finds nothing either, but has always been allowed.
        if (sender != Sender.WAYBILL && sender != Sender.STANDARD) {
            for (String field : List.of("id", "type", "key", "version", "source", "time", "tenant")) {
                place.in(field)
                        .refuse(
                                "This sender does not sign it, so anyone could change it. Use json or constant.",
                                "header");
            }
        }
    }

    private static void field(Place place, @Nullable Field field, Consumer<Inbox.Field> setter) {
        if (field != null && place.allowOneOf("header", "json", "constant")) {
            place.in("header").use(field.header(), name -> setter.accept(Inbox.Field.header(name)));
            place.in("json").use(field.json(), pointer -> setter.accept(Inbox.Field.json(pointer)));
            place.in("constant").use(field.constant(), text -> setter.accept(Inbox.Field.constant(text)));
        }
    }
}
