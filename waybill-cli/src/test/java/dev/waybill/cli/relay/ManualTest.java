package dev.waybill.cli.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Cli;
import dev.waybill.cli.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {

    /** It is only read: nothing connects to its hosts. */
    @Test
    void theExampleIsAValidFile(@TempDir Path folder) throws IOException {
        String page = Files.readString(Path.of("../docs/relay-process.md"));
        Path example = Files.writeString(folder.resolve("relay.yaml"), page.split("```(yaml)?\n", -1)[2]);
        Map<String, String> environment =
                Map.of("DATABASE_PASSWORD", "a", "RABBITMQ_PASSWORD", "b", "PARTNER_SECRET", "whsec_" + "c".repeat(44));
        DatabaseOptions options = (DatabaseOptions)
                Cli.commandLine(new RelayCommand(), environment).getMixins().get("database");

        RelayFile file = RelayFile.read(example, options);

        assertThat(file.database()).hasToString("jdbc:postgresql://localhost/shop");
        assertThat(file.cdc()).isPresent();
        assertThat(file.outlets().keySet()).containsExactly("partner", "billing", "analytics");
        assertThat(file.outlets().get("billing").place()).contains("invoices", "amqps://rabbit.example");
        assertThat(file.outlets().get("analytics").place()).contains("kafka-1.example:9092,kafka-2.example:9092");
    }
}
