package dev.waybill.spring.config;

import dev.waybill.Inbox;
import dev.waybill.WaybillBuilder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** Makes the inboxes under {@code waybill.inboxes}. */
final class InboxSettings {

    private final ApplicationContext context;
    private final Set<String> paths = new HashSet<>();

    InboxSettings(ApplicationContext context) {
        this.context = context;
    }

    void addAll(Place place, Map<String, InboxProperties> inboxes, WaybillBuilder builder) {
        inboxes.forEach((name, properties) -> place.entry(name)
                .make(name, Inbox::named)
                .ifPresent(inbox -> builder.inbox(configured(place.entry(name), inbox, properties))));
    }

    private Inbox configured(Place place, Inbox inbox, InboxProperties properties) {
        if (place.allowOneOf("rabbitmq", "kafka", "webhook")) {
            transport(place, inbox, properties);
        }
        if (properties.dropStale()) {
            inbox.dropStale();
        }
        field(place.in("id"), properties.id(), inbox::id);
        field(place.in("type"), properties.type(), inbox::type);
        field(place.in("key"), properties.key(), inbox::key);
        field(place.in("version"), properties.version(), inbox::version);
        field(place.in("source"), properties.source(), inbox::source);
        field(place.in("time"), properties.time(), inbox::time);
        return inbox;
    }

    private void transport(Place place, Inbox inbox, InboxProperties properties) {
        RabbitProperties rabbit = properties.rabbitmq();
        KafkaProperties kafka = properties.kafka();
        InboxProperties.Receiver receiver = properties.webhook();
        if (rabbit != null && Artifact.RABBITMQ.requiredBy(place.in("rabbitmq"), context)) {
            new RabbitSettings(place.in("rabbitmq"), rabbit, context).source().ifPresent(inbox::from);
        } else if (kafka != null && Artifact.KAFKA.requiredBy(place.in("kafka"), context)) {
            new KafkaSettings(place.in("kafka"), kafka, context).source().ifPresent(inbox::from);
        } else if (receiver != null && Artifact.WEBHOOK.requiredBy(place.in("webhook"), context)) {
            check(place.in("webhook"), receiver);
            if (receiver.sender() == InboxProperties.Sender.STANDARD && !place.has("type")) {
                place.in("type").wrong("A standard webhook has no event type of its own. Set type.json to /type, say.");
            }
        }
    }

    /** {@link WebhookRoutes} serves it. It is checked here, so that its mistakes are shown with the others. */
    private void check(Place place, InboxProperties.Receiver receiver) {
        ReceiverSettings.verifier(place, receiver);
        if (receiver.path() != null && !paths.add(receiver.path())) {
            place.in("path").wrong("Another inbox has this path.");
        }
        if (!context.containsBean(WebhookRoutes.BEAN_NAME)) {
            place.wrong(
                    "It needs a servlet web application. Elsewhere, call WebhookVerifier from a handler of your own.");
        }
    }

    private static void field(Place place, InboxProperties.@Nullable Field field, Consumer<Inbox.Field> setter) {
        if (field != null && place.allowOneOf("header", "json", "constant")) {
            place.in("header").use(field.header(), name -> setter.accept(Inbox.Field.header(name)));
            place.in("json").use(field.json(), pointer -> setter.accept(Inbox.Field.json(pointer)));
            place.in("constant").use(field.constant(), text -> setter.accept(Inbox.Field.constant(text)));
        }
    }
}
