package dev.waybill.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Properties as an application would have them, applied to a builder that is never started. Nothing connects. */
final class Configured {

    static final String SECRET = "whsec_" + "c2VjcmV0".repeat(5);

    private final GenericApplicationContext context = new GenericApplicationContext();
    private final Map<String, Object> variables = new LinkedHashMap<>();

    private Configured(String yaml) {
        ConfigurableEnvironment environment = context.getEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        try {
            new YamlPropertySourceLoader()
                    .load("test", new ByteArrayResource(yaml.getBytes(UTF_8), "application.yaml"))
                    .forEach(environment.getPropertySources()::addLast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        context.registerBean(
                DataSource.class, () -> new DriverManagerDataSource("jdbc:postgresql://localhost/shop", "shop", "own"));
        context.registerBean(WebhookRoutes.BEAN_NAME, Object.class);
    }

    static Configured by(String yaml) {
        return new Configured(yaml);
    }

    /** The text is what stands below {@code waybill:}. */
    static Configured under(String yaml) {
        return by("waybill:\n" + yaml.indent(2));
    }

    Configured variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    Configured without(String packageName) {
        context.setClassLoader(new FilteredClassLoader(packageName));
        return this;
    }

    NodeSettings properties() {
        return settings().node();
    }

    Settings<WaybillProperties> settings() {
        assertThat(mistakes()).isEmpty();
        return new PropertyReader(context).read();
    }

    List<String> mistakes() {
        ConfigurationPropertySources.attach(context.getEnvironment());
        context.refresh();
        try {
            new PropertiesCustomizer(context).customize(Waybill.builder(context.getBean(DataSource.class)));
            return List.of();
        } catch (InvalidPropertiesException e) {
            assertThat(e).hasNoCause().hasMessageContainingAll(e.mistakes().toArray(String[]::new));
            return e.mistakes();
        }
    }
}
