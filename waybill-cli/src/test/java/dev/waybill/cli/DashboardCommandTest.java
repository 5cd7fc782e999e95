package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DashboardCommandTest {
    private static final String PASSWORD = "correct horse battery";

    @Test
    void servesWithoutANodeToWhoeverHasThePassword(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("secret"), "\uFEFF" + PASSWORD + "\r\n", UTF_16LE)
                .toString();
        String login = "Basic " + Base64.getEncoder().encodeToString(("ada:" + PASSWORD).getBytes(UTF_8));
        try (TestDatabase database = PostgresServer.shared().newDatabase()) {
            Waybill.builder(database.pool(10))
                    .listener("ledger", "*", (event, tx) -> {})
                    .start()
                    .close();
            Map<String, String> environment = Map.of("WAYBILL_URL", database.url());
            try (RelayChild dashboard =
                    new RelayChild(folder, environment, "dashboard", "--port", "0", "--password-file", file)) {
                Site site = dashboard.site();
                assertThat(site.status("")).isEqualTo(401);

                HttpResponse<String> page = site.send(site.request("").header("Authorization", login));
                assertThat(page.body()).contains("ledger", database.name() + " at 127.0.0.1");
                assertThat(page.headers().allValues("Content-Type"))
                        .singleElement()
                        .asString()
                        .startsWith("text/html");
                site.send(site.request("api/pause")
                        .headers("Authorization", login, "Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString("{\"subscription\":\"ledger\"}")));
                assertThat(database.rows("SELECT actor, action FROM waybill_action"))
                        .containsExactly("ada pause");

                String taken = String.valueOf(URI.create(site.url()).getPort());
                Invocation.in(environment, "dashboard", "--port", taken).assertRefused(2, "Could not listen on port");
                dashboard.terminate();
                assertThat(dashboard.exitStatus()).isZero();
                assertThat(dashboard.log()).isEmpty();
            }
        }
    }

    /** No database is named, so none of these could get as far as a port. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind 0.0.0.0           | needs a password
            --port 70000             | from 1 to 65535
            --password-file missing  | Could not read missing
            --allow-host http://shop | without a scheme
            """)
    void wrongUsageGetsOneLine(String arguments, String explanation) {
        Invocation.of(("dashboard " + arguments).split(" ")).assertRefused(2, explanation);
    }
}
