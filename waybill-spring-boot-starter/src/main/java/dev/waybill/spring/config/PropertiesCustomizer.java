package dev.waybill.spring.config;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.Retry;
import dev.waybill.WaybillBuilder;
import dev.waybill.spring.WaybillCustomizer;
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
        PropertyReader.Reading reading = PropertyReader.read(context.getEnvironment());
        WaybillProperties properties = reading.properties();
        Place root = reading.root();

        node(root, properties, builder);
        Retry retry = root.in("retry")
                .make(properties.retry(), it -> it.over(Retry.DEFAULT))
                .orElse(Retry.DEFAULT);
        Retry external = RetryProperties.forExternal(properties.retry(), retry);
        builder.retry(retry, external);
        CdcProperties cdc = properties.cdc();
        if (cdc != null
                && requireNonNullElse(cdc.enabled(), true)
                && Artifact.CDC.requiredBy(root.in("cdc"), context)) {
            CdcSettings.feed(root.in("cdc"), cdc, context).ifPresent(builder::changeFeed);
        }
        if (Artifact.SCHEMA.isPresent(context)) {
            SchemaSettings.apply(root, properties, context, builder);
        } else {
            root.refuse(Artifact.SCHEMA.advice(), "schemas", "keyring");
        }
        new SubscriptionSettings(context, retry, external)
                .addAll(root.in("subscriptions"), properties.subscriptions(), builder);
        new InboxSettings(context).addAll(root.in("inboxes"), properties.inboxes(), builder);
        root.throwIfWrong();
    }

    private static void node(Place root, WaybillProperties properties, WaybillBuilder builder) {
        root.in("schema").use(properties.schema(), builder::schema);
        root.in("prefix").use(properties.prefix(), builder::prefix);
        root.in("source").use(properties.source(), builder::source);
        root.in("poll-interval").use(properties.pollInterval(), builder::pollInterval);
        root.in("drain-timeout").use(properties.drainTimeout(), builder::drainTimeout);
        root.in("log-retention").use(properties.logRetention(), builder::logRetention);
        root.in("claim-retention").use(properties.claimRetention(), builder::claimRetention);
        root.in("max-payload-bytes").use(properties.maxPayloadBytes(), builder::maxPayloadBytes);
        root.in("max-connections").use(properties.maxConnections(), builder::maxConnections);
        if (properties.validateOnly()) {
            builder.validateOnly();
        }
        if (properties.publishOnly()) {
            builder.publishOnly();
        }
        if (properties.startPaused()) {
            builder.startPaused();
        }
    }
}
