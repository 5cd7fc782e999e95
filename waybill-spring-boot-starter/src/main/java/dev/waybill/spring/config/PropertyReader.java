package dev.waybill.spring.config;

import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ResourceLoader;

/**
 * One reading of the application's properties. Spring's binder reads only the single values: given a whole record it
 * would stop at the first mistake and print its value, and would take an environment variable that overrides
 * {@code to-billing} for a second subscription {@code tobilling}.
 */
final class PropertyReader {

    final ResourceLoader application;
    final Sources sources;
    final Values values;
    final KnownNames known = new KnownNames();
    final Set<ConfigurationPropertyName> given = new HashSet<>();
    private final Map<String, String> mistakes = new LinkedHashMap<>();

    PropertyReader(ApplicationContext application) {
        this.application = application;
        this.sources = new Sources(application.getEnvironment());
        this.values = new Values(application.getEnvironment(), sources);
    }

    PropertyPlace root() {
        return new PropertyPlace(Sources.ROOT, this);
    }

    /** The properties, without those that could not be read. */
    Settings<WaybillProperties> read() {
        Settings<WaybillProperties> settings = Settings.read(root(), WaybillProperties.class);
        sources.entries().forEach(entry -> known.check(entry, root()));
        return settings;
    }

    /** Only a property's first mistake is kept: the others tend to follow from it. */
    void note(PropertyPlace place, String problem) {
        String origin = sources.origin(place.name()).map(it -> " (" + it + ")").orElse("");
        mistakes.putIfAbsent(place.toString(), place + ": " + problem + origin);
    }

    void throwIfWrong() {
        if (!mistakes.isEmpty()) {
            throw new InvalidPropertiesException(List.copyOf(mistakes.values()));
        }
    }
}
