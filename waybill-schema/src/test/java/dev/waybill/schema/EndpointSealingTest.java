package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.EndpointTransport.Answer;
import dev.waybill.spi.EndpointTransport.SealedFields;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What customers' endpoints get of sealed fields, and how their own secrets are kept. */
class EndpointSealingTest extends OnEachDatabase {

    private static final NewEvent INVOICE =
            NewEvent.json(ISSUED, invoice(TAX_ID)).withKey("k");

    private volatile int status = 200;

    @Test
    void withoutAChoiceNothingSensitiveIsSent() {
        assertThatThrownBy(
                        () -> start(builder -> builder.schemas(schemas(keyring)).relay(hooks(SealedFields.UNDECIDED))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("leaveOutSealedFields()");
        Waybill keyless = start(builder -> builder.relay(hooks(SealedFields.UNDECIDED)));
        keyless.endpoints().add("hooks", EndpointSettings.to("https://a"));

        publish(start(builder -> builder.schemas(schemas(keyring)).publishOnly()), INVOICE);

        assertThat(awaitFailed(1).get(0).error()).contains("sensitive fields");
        assertThat(received).isEmpty();
    }

    @Test
    void leftOutTheyAreMissingAlsoIfTheyWereStoredBeforeTheirMarks() {
        Waybill early =
                start(builder -> builder.relay(hooks(SealedFields.LEAVE_OUT)).publishOnly());
        early.endpoints().add("hooks", EndpointSettings.to("https://a"));
        publish(
                early,
                NewEvent.json(ISSUED, "{\"name\":\"" + NAME + "\",\"total\":1E+2,\"more\":[{\"a\":\"é\"},null]}"));
        early.close();

        publish(start(builder -> builder.schemas(schemas(keyring)).relay(hooks(SealedFields.LEAVE_OUT))), INVOICE);

        awaitReceived("{\"total\":1E+2,\"more\":[{\"a\":\"é\"},null]}", "{\"total\":10.50}");
    }

    @Test
    void openedTheyStayOutOfTheLogAndAnErasureWaitsForTheEndpoint() throws SQLException {
        status = 500;
        Waybill node = start(builder -> builder.schemas(schemas(keyring)).relay(hooks(SealedFields.OPEN)));
        Endpoints endpoints = node.endpoints();
        Endpoints.Added added = endpoints.add(
                "hooks", EndpointSettings.to("https://a/?key=query-secret").header("X-Token", "header-secret"));
        publish(node, INVOICE);
        awaitReceived(invoice(TAX_ID));
        Wait.until(() -> newest(endpoints, added).lastAttempt() != null);
        PersonalData data = PersonalData.open(pool);

        assertThat(stored())
                .contains("Echo")
                .doesNotContain(NAME, "811 907", "811907980", added.secret(), "query-secret", "header-secret");
        // Elsewhere three digits can be part of a time.
        assertThat(newest(endpoints, added).lastAttempt().answer())
                .isEqualTo("Echo {\"total\": 10.50, \"name\": \"***\", \"taxId\": \"***\"}");
        assertThat(data.erase(Person.withKey("k"), PersonalData.Undelivered.LEAVE, "Asked."))
                .returns(List.of(), PersonalData.Erasure::erased)
                .matches(erasure -> erasure.undelivered().size() == 1);

        status = 200;
        endpoints.resend(added.id(), newest(endpoints, added).id());
        Wait.until(() -> newest(endpoints, added).state() == EndpointDelivery.State.DELIVERED);
        assertThat(data.erase(Person.withKey("k"), PersonalData.Undelivered.LEAVE, "Asked.")
                        .erased())
                .hasSize(1);
        assertThat(stored()).doesNotContain("Echo");
    }

    @Test
    void aNodeSealsOlderSecretsWithItsPrimaryKeyAndOneWithoutKeysSaysWhyItCannotCall(@TempDir Path folder)
            throws SQLException {
        Endpoints tool = Operations.open(pool).endpoints();
        Endpoints.Added added = tool.add("hooks", EndpointSettings.to("https://a"));
        long first = primaryOf(keyring);
        Keyring wider = keyring.withNewKey(Keyring.Use.SEALING);
        long second = wider.keys().stream()
                .filter(key -> key.use() == Keyring.Use.SEALING && key.id() != first)
                .findFirst()
                .orElseThrow()
                .id();
        PersonalData data = PersonalData.open(pool);

        Path file = folder.resolve("keyring.json");
        keyring.saveAs(file);
        try (Waybill node = start(
                builder -> builder.schemas(schemas(Keyring.fromFile(file))).relay(hooks(SealedFields.OPEN)))) {
            Wait.until(() -> data.usesOfKey(first) == 1);
            Keyring.update(file, old -> wider.withPrimary(second));
            Wait.until(() -> data.usesOfKey(second) == 1);
        }

        assertThat(stored()).doesNotContain(added.secret());
        assertThat(data.usesOfKey(first)).isZero();
        assertThat(data.verify(keyring).problems()).singleElement().asString().contains(added.id());
        assertThatThrownBy(() -> tool.add("hooks", EndpointSettings.to("https://b")))
                .hasMessageContaining("Give the keyring");

        Waybill keyless = start(builder -> builder.relay(hooks(SealedFields.LEAVE_OUT)));
        publish(keyless, NewEvent.json("other", "{}"));
        Wait.untilAsserted(() -> assertThat(keyless.health().problems())
                .singleElement()
                .asString()
                .contains("sealed"));
        assertThat(received).isEmpty();
    }

    private static long primaryOf(Keyring keys) {
        return SealedValues.keyId(keys.seal("", "")).orElseThrow();
    }

    private static EndpointDelivery newest(Endpoints endpoints, Endpoints.Added endpoint) {
        return endpoints.deliveries(endpoint.id(), Long.MAX_VALUE, 1).get(0);
    }

    private Relay hooks(SealedFields choice) {
        Retry tomorrow = new Retry(5, Duration.ofDays(1), Duration.ofDays(1));
        return Relay.named("hooks").types("*").retry(tomorrow).to(new EndpointTransport() {
            @Override
            public Options options() {
                return new Options(Duration.ofSeconds(10), 1, Duration.ofDays(3), choice);
            }

            @Override
            public void check(URI url) {}

            @Override
            public CompletableFuture<Answer> post(EndpointTransport.Request request) {
                String payload = new String(request.event().payload(), UTF_8);
                received.add(payload);
                return CompletableFuture.completedFuture(new Answer(status, "Echo " + payload, Duration.ZERO));
            }

            @Override
            public void close() {}
        });
    }
}
