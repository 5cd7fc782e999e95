package dev.waybill.spring.config;

import dev.waybill.WaybillBuilder;
import dev.waybill.settings.Artifact;
import dev.waybill.settings.CdcSettings;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.Place;
import dev.waybill.settings.ReceiverSettings;
import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.internal.StartersNode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;

/** Applies the properties to the builder, or refuses with all of their mistakes. */
final class PropertiesCustomizer implements WaybillCustomizer, Ordered {

    private final ConfigurableApplicationContext context;

    PropertiesCustomizer(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** Before the application's own customizers, so that code can override a property. */
    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public void customize(WaybillBuilder builder) {
        PropertyReader reader = new PropertyReader(context);
        Settings<WaybillProperties> settings = reader.read();
        Place root = reader.root();
        settings.node().applyTo(builder, root);
        CdcSettings cdc = settings.node().cdc();
        // A test's node in memory has no log to follow, and H2's URL would be refused.
        boolean hasTables = context.getBeanProvider(StartersNode.class).stream().allMatch(StartersNode::hasTables);
        if (hasTables && cdc != null && cdc.isOn() && Artifact.CDC.requiredBy(root.in("cdc"))) {
            ChangeFeeds.of(cdc, root.in("cdc"), context).ifPresent(builder::changeFeed);
        }
        WaybillProperties.applySchemas(
                settings, root, type -> context.getBeanProvider(type).getIfAvailable(), builder);
        settings.own().applyTo(builder, root);
        checkRoutes(settings.own().inboxes(), root.in("inboxes"));
        reader.throwIfWrong();
    }

    /** {@link WebhookRoutes} serves them. They are checked here, so that their mistakes are shown with the others. */
    private void checkRoutes(Map<String, InboxSettings> inboxes, Place place) {
        Set<String> paths = new HashSet<>();
        inboxes.forEach((name, inbox) -> {
            ReceiverSettings receiver = inbox.webhook();
            if (receiver == null) {
                return;
            }
            Place webhook = place.entry(name).in("webhook");
            if (receiver.path() != null && !paths.add(receiver.path())) {
                webhook.in("path").wrong("Another inbox has this path.");
            }
            if (!context.containsBean(WebhookRoutes.BEAN_NAME)) {
                webhook.wrong(
                        "It needs a servlet web application. Elsewhere, call WebhookVerifier from a handler of your own.");
            }
        });
    }
}
