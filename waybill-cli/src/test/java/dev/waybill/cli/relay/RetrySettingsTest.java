package dev.waybill.cli.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Retry;
import dev.waybill.cli.Cli;
import dev.waybill.cli.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetrySettingsTest {

    /** The file is only read. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | 1 | 120 | 20",
                "retry: { first-delay: 5s } | 5 | 120 | 20",
                "retry: { attempts: 3 } | 1 | 3 | 3"
            })
    void eachKindKeepsItsOwnAttemptsUnlessTheyAreGiven(
            String node, int seconds, int webhook, int broker, @TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("relay.yaml"), node + """

                database: { url: "jdbc:postgresql://localhost/shop" }
                subscriptions:
                  hook: { types: [a], retry: {}, webhook: { url: "http://localhost/", secret: "${SECRET}" } }
                  broker: { types: [a], retry: {}, rabbitmq: { uri: "amqp://localhost", exchange: e } }
                """);
        DatabaseOptions options =
                (DatabaseOptions) Cli.commandLine(new RelayCommand(), Map.of("SECRET", "whsec_" + "c".repeat(44)))
                        .getMixins()
                        .get("database");

        Retry external = new Retry(webhook, Duration.ofSeconds(seconds), Duration.ofHours(1));
        Retry usual = new Retry(broker, Duration.ofSeconds(seconds), Duration.ofHours(1));

        RelayFile file = RelayFile.read(path, options);

        assertThat(file.outlets().values()).extracting("subscriber.retry").containsExactly(external, usual);
        // A subscription that has no retry section gets the builder's.
        assertThat(file.builder()).extracting("externalRetry", "retry").containsExactly(external, usual);
    }
}
