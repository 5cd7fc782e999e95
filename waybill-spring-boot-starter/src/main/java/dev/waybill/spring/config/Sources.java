package dev.waybill.spring.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The application's property sources, the one that wins first. */
final class Sources {

    static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("waybill");

    /**
     * A property under {@code waybill} in one source.
     *
     * @param variable whether it is an environment variable, whose name has lost its case and its dashes
     * @param shared whether its source is the whole process's, where such a name may be meant for something else
     */
    record Entry(ConfigurationPropertyName name, ConfigurationProperty property, boolean variable, boolean shared) {}

    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    Sources(Environment environment) {
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource names) {
                boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
                boolean shared = variables || isSystemProperties(source);
                names.stream().filter(ROOT::isAncestorOf).forEach(name -> {
                    ConfigurationProperty property = source.getConfigurationProperty(name);
                    if (property != null) {
                        entries.add(new Entry(name, property, variables, shared));
                    }
                });
            }
        }
    }

    List<Entry> entries() {
        return entries;
    }

    /** The one that wins, of properties that mean the same. */
    Optional<ConfigurationProperty> find(ConfigurationPropertyName... names) {
        return sources.stream()
                .flatMap(source -> Stream.of(names).map(source::getConfigurationProperty))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Where a property was set, or else the first one below it. */
    Optional<Origin> origin(ConfigurationPropertyName name) {
        return find(name)
                .or(() -> entries.stream()
                        .filter(entry -> name.isAncestorOf(entry.name()))
                        .map(Entry::property)
                        .findFirst())
                .map(ConfigurationProperty::getOrigin);
    }

    private static boolean isSystemProperties(ConfigurationPropertySource source) {
        return source.getUnderlyingSource() instanceof PropertySource<?> named
                && named.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    }
}
