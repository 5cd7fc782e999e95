package dev.waybill.spring.config;

import static java.util.Objects.requireNonNull;

import dev.waybill.WaybillBuilder;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.util.Optional;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ResourceLoader;

/** Gives the node its schemas and its keyring. A {@link Keyring} bean stands in for the property. */
final class SchemaSettings {

    private SchemaSettings() {}

    static void apply(Place root, WaybillProperties properties, ApplicationContext context, WaybillBuilder builder) {
        Schemas.Builder schemas = Schemas.builder();
        boolean hasSchemas = root.in("schemas").use(properties.schemas(), folder -> add(schemas, folder, context));

        Keyring bean = context.getBeanProvider(Keyring.class).getIfAvailable();
        if (bean != null) {
            root.refuse("The application also has a Keyring bean. Keep one of them.", "keyring");
        }
        Optional<Keyring> keyring = Optional.ofNullable(bean)
                .or(() -> root.in("keyring").make(properties.keyring(), text -> keyring(text, context)));
        keyring.ifPresent(schemas::keyring);

        if (hasSchemas || keyring.isPresent()) {
            root.in("schemas").make(schemas, Schemas.Builder::build).ifPresent(builder::schemas);
        }
    }

    private static void add(Schemas.Builder schemas, String folder, ResourceLoader application) {
        Locations.onClasspath(folder)
                .ifPresentOrElse(
                        name -> schemas.classpath(name, requireNonNull(application.getClassLoader())),
                        () -> schemas.folder(Locations.file(folder, application)));
    }

    /** WAYBILL_KEYRING is this property too, and may hold the keyring itself. */
    private static Keyring keyring(String text, ResourceLoader application) {
        return text.contains("{") ? Keyring.parse(text) : Keyring.fromFile(Locations.file(text.strip(), application));
    }
}
