package dev.waybill.examples.bank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Wait;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(PrivateDatabase.class)
class BankTest {

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TestHTTPResource
    URI bank;

    @Test
    void moneyArrivesUnlessTheTransferIsRefused() throws Exception {
        assertThat(transfer("ada", "bob", "19.90")).isEqualTo("202 ");
        assertThat(transfer("ada", "bob", "5000")).isEqualTo("422 The balance is too low.");
        assertThat(transfer("ada", "eve", "1")).isEqualTo("422 There is no such account.");
        assertThat(transfer("ada", "bob", "-1")).startsWith("422 Give a positive amount");
        assertThat(transfer("ada", "bob", "0.10")).isEqualTo("202 ");

        Wait.untilAsserted(() -> assertThat(get("/balances")).isEqualTo("200 {\"ada\":980.00,\"bob\":20.00}"));
        assertThat(get("/q/health/ready")).startsWith("200").contains("\"waybill\"");
    }

    private String transfer(String from, String to, String amount) throws Exception {
        return send(HttpRequest.newBuilder(bank.resolve("/transfers"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        "{\"from\": \"%s\", \"to\": \"%s\", \"amount\": %s}".formatted(from, to, amount))));
    }

    private String get(String path) throws Exception {
        return send(HttpRequest.newBuilder(bank.resolve(path)));
    }

    private String send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
