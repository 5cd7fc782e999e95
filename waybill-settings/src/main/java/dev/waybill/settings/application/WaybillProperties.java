package dev.waybill.settings.application;

import dev.waybill.Inbox;
import dev.waybill.WaybillBuilder;
import dev.waybill.settings.Artifact;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.Place;
import dev.waybill.settings.Settings;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The properties that the relay's file does not have. The rest are {@link NodeSettings}. The annotation is there for the
 * IDE's metadata in a Spring application: this is never a bean, since it holds secrets.
 *
 * @param enabled Whether to run Waybill. Default: true.
 * @param publishOnly Whether this node leaves delivery to other nodes.
 * @param source Source of this node's events. Default: the installation's own, which is stored with its tables.
 * @param keyring File with the keys for sealed fields, or the keyring's own text. Needs waybill-schema.
 * @param inboxes Inboxes for messages from other services, by name.
 */
@ConfigurationProperties("waybill")
public record WaybillProperties(
        @Nullable Boolean enabled,
        boolean publishOnly,
        @Nullable String source,
        @Nullable String keyring,
        Map<String, InboxSettings> inboxes) {

    /** The schemas and the keyring, or their refusal without waybill-schema. The lookup gives a bean of a type, or null. */
    public static void applySchemas(
            Settings<WaybillProperties> settings,
            Place root,
            Function<Class<?>, @Nullable Object> beans,
            WaybillBuilder builder) {
        if (Artifact.SCHEMA.isPresent(root.classLoader())) {
            SchemasAndKeys.apply(settings, root, beans, builder);
        } else {
            root.refuse(Artifact.SCHEMA.advice(), "schemas", "keyring");
        }
    }

    /** Applies all but {@code keyring}, which goes with the schemas. */
    public void applyTo(WaybillBuilder builder, Place place) {
        place.in("source").use(source, builder::source);
        if (publishOnly) {
            builder.publishOnly();
        }
        inboxes.forEach((name, settings) -> {
            Place entry = place.in("inboxes").entry(name);
            entry.make(name, Inbox::named).ifPresent(inbox -> {
                settings.applyTo(inbox, entry);
                builder.inbox(inbox);
            });
        });
    }
}
