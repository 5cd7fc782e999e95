package dev.waybill.cli.relay;

import dev.waybill.cli.config.Nearest;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Setting;
import dev.waybill.cli.config.Value;
import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A {@code kafka} section. */
final class KafkaSettings {

    /** In place of wrong servers, and for trying one property alone. Nothing connects to it. */
    private static final String STAND_IN = "localhost:9092";

    private static final String PROVIDERS = "config.providers";

    private KafkaSettings() {}

    static Optional<Destination> read(Value value) {
        Section settings = value.section("servers", "topic", "login", "properties");
        Value servers = settings.required("servers");
        String joined = String.join(
                ",",
                servers.list().stream()
                        .map(each -> each.text().orElse(STAND_IN))
                        .toList());
        Kafka kafka = servers.carrying(servers.isGiven() ? joined : STAND_IN)
                .map(Kafka::at)
                .orElse(Kafka.at(STAND_IN));
        Map<String, Value> properties = settings.get("properties").entries();
        properties.forEach((name, property) -> set(kafka, name, property, properties.containsKey(PROVIDERS)));
        login(kafka, settings.get("login"), properties);
        return settings.required("topic").text().map(kafka::destination).optional();
    }

    private static void set(Kafka kafka, String name, Value property, boolean provided) {
        // Kafka ignores a name that it does not know, since a plug-in may. A misspelt security.protocol must not pass.
        Set<String> known = ProducerConfig.configNames();
        if (!known.contains(name)) {
            Nearest.within(2, name, known)
                    .ifPresent(near -> property.wrong("Kafka has no such setting. Did you mean " + near + "?"));
        }
        Setting<String> text =
                name.endsWith(".location") && !provided ? property.path().map(Path::toString) : property.text();
        text.use(it -> {
            if (!provided) {
                // Tried alone, so that a refusal has this line.
                Kafka.at(STAND_IN).set(name, it).destination("topic").close();
            }
            kafka.set(name, it);
        });
    }

    private static void login(Kafka kafka, Value value, Map<String, Value> properties) {
        Section login = value.section("mechanism", "user", "password");
        Optional<String> mechanism = login.required("mechanism").text().optional();
        Optional<String> user = login.required("user").text().optional();
        Optional<String> password = login.required("password").text().optional();
        if (mechanism.isPresent() && user.isPresent() && password.isPresent()) {
            value.carrying(kafka).use(it -> it.login(mechanism.get(), user.get(), password.get()));
        }
        if (value.isGiven()
                && (properties.containsKey("sasl.jaas.config") || properties.containsKey("sasl.mechanism"))) {
            value.wrong("It would replace the properties sasl.mechanism and sasl.jaas.config. Give it or them.");
        }
    }
}
