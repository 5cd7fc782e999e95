package dev.waybill.quarkus.internal;

import dev.waybill.WaybillBuilder;
import dev.waybill.settings.Artifact;
import dev.waybill.settings.CdcSettings;
import dev.waybill.settings.Input;
import dev.waybill.settings.Place;
import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import io.quarkus.datasource.common.runtime.DataSourceUtil;
import io.smallrye.config.SmallRyeConfig;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code waybill.*} properties: those that Spring has, and {@code datasource}. */
public final class NodeProperties {

    private final ConfigReader reader;
    private final Input root;
    private final Settings<WaybillProperties> settings;
    private final String dataSource;

    public NodeProperties(SmallRyeConfig config) {
        reader = new ConfigReader(config);
        root = reader.root();
        settings = Settings.read(root, WaybillProperties.class);
        dataSource = Objects.requireNonNullElse(
                root.in("datasource").value(String.class), DataSourceUtil.DEFAULT_DATASOURCE_NAME);
    }

    public Settings<WaybillProperties> settings() {
        return settings;
    }

    boolean enabled() {
        return !Boolean.FALSE.equals(settings.own().enabled());
    }

    String dataSource() {
        return dataSource;
    }

    /** Refuses with all of their mistakes. The lookup gives the application's bean of a type, or null. */
    public void applyTo(WaybillBuilder builder, Function<Class<?>, @Nullable Object> beans) {
        settings.node().applyTo(builder, root);
        CdcSettings cdc = settings.node().cdc();
        if (cdc != null && cdc.isOn() && Artifact.CDC.requiredBy(root.in("cdc"))) {
            follow(cdc, root.in("cdc").in("url"), builder);
        }
        WaybillProperties.applySchemas(settings, root, beans, builder);
        for (String inbox : settings.own().inboxes().keySet()) {
            root.in("inboxes")
                    .entry(inbox)
                    .refuse(
                            "The extension serves no path. Call WebhookVerifier from a resource of your own.",
                            "webhook");
        }
        settings.own().applyTo(builder, root);
        reader.throwIfWrong();
    }

    void throwIfWrong() {
        reader.throwIfWrong();
    }

    private void follow(CdcSettings cdc, Place place, WaybillBuilder builder) {
        String url = cdc.url() == null ? ofDataSource("jdbc.url") : cdc.url();
        if (url == null) {
            place.wrong("The data source has no jdbc.url. Give the URL here, with the login.");
        }
        place.make(url, it -> cdc.feed(it, ofDataSource("username"), ofDataSource("password")))
                .ifPresent(builder::changeFeed);
    }

    private @Nullable String ofDataSource(String property) {
        return DataSourceUtil.dataSourcePropertyKeys(dataSource, property).stream()
                .map(key -> reader.config.getOptionalValue(key, String.class))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(null);
    }
}
