package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theExampleIsTheCodeBelow() throws IOException {
        String example =
                Files.readString(Path.of("../docs/dashboard.md")).replaceFirst("(?s).*```java(.*?)```.*", "$1");
        String source = Files.readString(Path.of("src/test/java/dev/waybill/dashboard/ManualTest.java"));

        assertThat(source).containsIgnoringWhitespaces(example);
    }

    @Test
    void theExampleServesThePages() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (Shop shop = new Shop(PostgresServer.shared())) {
            Waybill waybill = shop.waybill;

            Dashboard dashboard = Dashboard.builder().title("Shop").readOnly().build(waybill.operations());
            server.createContext("/ops/waybill", dashboard.httpHandler());

            server.start();
            URI page = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/ops/waybill");
            try (InputStream body = page.toURL().openStream()) {
                assertThat(new String(body.readAllBytes(), UTF_8)).contains("All is well", "Shop", "Read-only");
            }
        } finally {
            server.stop(0);
        }
    }
}
