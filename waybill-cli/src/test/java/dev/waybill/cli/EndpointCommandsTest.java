package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.webhook.WebhookVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, beside the relay process that they manage. */
@Tag("slow")
class EndpointCommandsTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @AutoClose
    private final Endpoint customer = new Endpoint();

    private final Map<String, String> environment =
            Map.of("WAYBILL_URL", database.url(), "TOKEN", "hunter2", "OLD", Endpoint.SECRET);

    @TempDir
    private Path folder;

    EndpointCommandsTest() throws IOException, GeneralSecurityException {}

    @Test
    void anEndpointIsAddedBeforeItsRelayRunsAndManagedWhileItDoes() throws Exception {
        assertThat(Invocation.in(environment, "migrate").status()).isZero();
        Invocation adding = run("add --subscription customers --tenant acme --types invoice.paid --json"
                + " --header-from X-Token=TOKEN --to " + customer.url() + "/in?key=hidden");
        assertThat(adding.err()).contains("No subscription is named customers yet");
        String id = adding.json().path("id").asText();
        String first = adding.json().path("secret").asText();
        publish("1");
        Path config = Files.writeString(
                folder.resolve("relay.yml"), """
                poll-interval: 50ms
                subscriptions:
                  customers:
                    types: ["invoice.*"]
                    start-from: beginning
                    endpoints: { allow-private-addresses: true, tls: { ca-certificate: "%s" } }
                """.formatted(SelfSigned.shared().certificate()));

        try (RelayChild relay = new RelayChild(config, environment)) {
            awaitStates(id, "DELIVERED");
            assertThat(customer.requests.get(0).headers().getFirst("X-Token")).isEqualTo("hunter2");
            String second =
                    run("rotate-secret --json " + id).json().path("secret").asText();
            run("change --without-header X-Token --rate-limit 100/1s " + id);
            run("disable --reason Asked " + id);
            publish("2");
            awaitStates(id, "FAILED", "DELIVERED");
            assertThat(run("list").out() + run("list --json").out())
                    .contains(id, "acme", customer.url() + "/in", "Disabled: Asked")
                    .doesNotContain("whsec_", "hunter2", "hidden");

            assertThat(run("recover --since 1h --yes " + id).out()).contains("Queued 1 event.");
            awaitStates(id, "DELIVERED", "DELIVERED");
            Endpoint.Request recovered = customer.requests.get(1);
            assertThat(recovered.headers().containsKey("X-Token")).isFalse();
            for (String secret : List.of(first, second)) {
                assertThat(WebhookVerifier.waybill(secret)
                                .verify(recovered.headers(), recovered.body().getBytes(UTF_8))
                                .status())
                        .isEqualTo(200);
            }
            run("resend " + id + " 1");
            run("test " + id);
            awaitStates(id, "DELIVERED", "DELIVERED", "DELIVERED");
            assertThat(run("deliveries " + id).out()).containsPattern("waybill.endpoint.test .* 1 +204");
            assertThat(run("deliveries --json " + id + " 1").json().findValuesAsText("status"))
                    .containsExactly("204", "204");
            assertThat(relay.log()).doesNotContain("whsec_", "hunter2", "hidden", "WARN", "ERROR");
        }

        assertThat(run("enable " + id).out()).contains("already");
        endpoints("enable --tenant other " + id).assertRefused(2, "no endpoint");
        endpoints("change --header-from X-Token=hunter2 " + id).assertRefused(2, "environment variable");
        endpoints("change --rate-limit fast " + id).assertRefused(2, "10/1s");
        assertThat(run("add --subscription customers --secret-from OLD --to https://b.example")
                        .out())
                .doesNotContain("whsec_");
        run("remove --yes " + id);
        assertThat(run("list --tenant acme").out()).contains("no endpoints");
    }

    private void publish(String payload) {
        database.execute("SELECT waybill_publish('invoice.paid', 'k', ?, tenant => 'acme')", payload);
    }

    private void awaitStates(String id, String... states) {
        Wait.untilAsserted(
                () -> assertThat(run("deliveries --json " + id).json().findValuesAsText("state"))
                        .containsExactly(states));
    }

    private Invocation run(String line) {
        Invocation invocation = endpoints(line);
        assertThat(invocation.status()).as(invocation.err()).isZero();
        return invocation;
    }

    private Invocation endpoints(String line) {
        return Invocation.in(environment, ("endpoints " + line).split(" ", -1));
    }
}
