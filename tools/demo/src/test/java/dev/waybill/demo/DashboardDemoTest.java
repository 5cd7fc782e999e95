package dev.waybill.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class DashboardDemoTest {
    private static final String SCHEMAS = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'waybill_demo%'";

    @Test
    void afterTheAuditTheVisitorRetriesTheFailedPayments() throws Exception {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                DemoProcess demo =
                        new DemoProcess("--url", database.url(), "--dashboard", "--events", "20", "--kills", "0")) {
            Wait.until(
                    () -> demo.out().contains("Retry them at") || !demo.handle().isAlive());
            assertThat(demo.out()).as(demo.err()).contains("Retry them at");
            String url = demo.out().replaceFirst("(?s).*Retry them at (\\S+).*", "$1");
            String posted = "SELECT count(*) FROM %s.journal_line WHERE account = '1020'"
                    .formatted(database.rows(SCHEMAS).get(0));
            assertThat(database.number(posted)).isZero();

            assertThat(post(url + "api/take-in?id=1")).contains("is now an event");
            assertThat(post(url + "api/retry?subscription=journal")).contains("3 events");

            Wait.until(() -> database.number(posted) == 3);
            demo.handle().destroy();
            demo.exitStatus();
            assertThat(database.rows(SCHEMAS)).isEmpty();
        }
    }

    private static String post(String url) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
