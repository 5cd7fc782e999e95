package dev.waybill.settings.application;

import dev.waybill.WaybillBuilder;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.settings.Place;
import dev.waybill.settings.Settings;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the node its schemas and its keyring. A {@link Keyring} bean stands in for the property. */
final class SchemasAndKeys {

    private SchemasAndKeys() {}

    /** Call it only if waybill-schema is present. */
    static void apply(
            Settings<WaybillProperties> settings,
            Place root,
            Function<Class<?>, @Nullable Object> beans,
            WaybillBuilder builder) {
        Schemas.Builder schemas = Schemas.builder();
        boolean hasSchemas = root.in("schemas").use(settings.node().schemas(), folder -> add(schemas, folder, root));
        Keyring bean = (Keyring) beans.apply(Keyring.class);
        if (bean != null) {
            root.refuse("The application also has a Keyring bean. Keep one of them.", "keyring");
        }
        Optional<Keyring> keyring = Optional.ofNullable(bean)
                .or(() -> root.in("keyring").make(settings.own().keyring(), text -> keyring(text, root)));
        keyring.ifPresent(schemas::keyring);
        if (hasSchemas || keyring.isPresent()) {
            root.in("schemas").make(schemas, Schemas.Builder::build).ifPresent(builder::schemas);
        }
    }

    private static void add(Schemas.Builder schemas, String folder, Place place) {
        Locations.onClasspath(folder)
                .ifPresentOrElse(
                        name -> schemas.classpath(name, place.classLoader()), () -> schemas.folder(place.file(folder)));
    }

    /** WAYBILL_KEYRING is this property too, and may hold the keyring itself. */
    private static Keyring keyring(String text, Place place) {
        return text.contains("{") ? Keyring.parse(text) : Keyring.fromFile(place.file(text.strip()));
    }
}
