package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The examples are only read: nothing connects to their hosts. */
class ConfigurationManualTest {

    @Test
    void theExampleIsValid() throws IOException {
        Settings<WaybillProperties> settings =
                withSecrets(Configured.by(example("spring/configuration.md"))).settings();

        assertThat(settings.node().subscriptions()).containsOnlyKeys("partner", "to-billing");
        assertThat(settings.own().inboxes()).containsOnlyKeys("stock", "payments");
    }

    @Test
    void theRelaysExampleIsValidBelowWaybill() throws IOException {
        String relay = example("relay-process.md")
                .replaceAll("(?m)^(database|http|schemas):.*\n(  .*\n)*", "")
                .replace(":-", ":");

        assertThat(withSecrets(Configured.under(relay)).properties().subscriptions())
                .containsOnlyKeys("partner", "billing", "analytics");
    }

    @Test
    void theIdeIsToldOfEveryNodeProperty() throws IOException {
        Set<String> described = new HashSet<>();
        for (Resource metadata : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            if (metadata.getURI().toString().matches(".*/waybill-(settings|spring-boot-starter)/.*")) {
                JsonNode properties = new ObjectMapper()
                        .readTree(metadata.getContentAsByteArray())
                        .path("properties");
                for (JsonNode property : properties) {
                    if (property.has("description")) {
                        described.add(letters(property.path("name").asText()));
                    }
                }
            }
        }

        assertThat(Stream.of(NodeSettings.class, WaybillProperties.class)
                        .flatMap(type -> Stream.of(type.getRecordComponents())))
                .filteredOn(component -> !component.getType().isRecord())
                .allSatisfy(component -> assertThat(described).contains(letters("waybill" + component.getName())));
        assertThat(described).contains("waybillretryattempts", "waybillcdcenabled");
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[.-]", "");
    }

    private static String example(String page) throws IOException {
        return Files.readString(Path.of("../../../docs", page))
                .split("```yaml\n", -1)[1]
                .split("```", -1)[0];
    }

    private static Configured withSecrets(Configured configured) {
        return configured
                .variable("PARTNER_SECRET", SECRET)
                .variable("PAYMENTS_SECRET", SECRET)
                .variable("RABBITMQ_PASSWORD", "b");
    }
}
