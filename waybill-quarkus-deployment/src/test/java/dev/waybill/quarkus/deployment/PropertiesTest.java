package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.quarkus.internal.ConfigReader;
import dev.waybill.quarkus.internal.NodeProperties;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.SubscriptionSettings;
import dev.waybill.testing.ParserCheck;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Properties in a real SmallRye Config, applied to a builder that is never started. Nothing connects. */
class PropertiesTest {

    private static final String SECRET = "whsec_" + "c2VjcmV0".repeat(5);

    @Test
    void theManualsExampleIsValid() throws IOException {
        String example = Files.readString(Path.of("../docs/quarkus.md"))
                .split("```properties\n", -1)[1]
                .split("```", -1)[0];

        NodeSettings node =
                applied(example, Map.of("PARTNER_SECRET", SECRET)).settings().node();

        assertThat(node.retry().attempts()).isEqualTo(5);
        assertThat(node.subscriptions().get("partner").webhook().secret()).containsExactly(SECRET);
    }

    @Test
    void profilesExpressionsAndListsWork() throws IOException {
        NodeProperties properties = applied("""
                waybill.poll-interval=5s
                %prod.waybill.poll-interval=1d1h30m
                %dev.waybill.nonsense=1
                waybill.schema=${tables:books}
                waybill.max-connections=
                waybill.require-tenant=invoice.*, ${NOTHING:}, order.*
                waybill.cdc=false
                waybill.inboxes.by-hand=
                """, Map.of());

        NodeSettings node = properties.settings().node();
        assertThat(node.pollInterval()).isEqualTo(Duration.parse("PT25H30M"));
        assertThat(node.schema()).isEqualTo("books");
        assertThat(node.maxConnections()).isNull();
        assertThat(node.requireTenant()).containsExactly("invoice.*", "order.*");
        assertThat(node.cdc().isOn()).isFalse();
        assertThat(properties.settings().own().inboxes()).containsOnlyKeys("by-hand");
    }

    @Test
    void variablesOverrideAndAddAndThoseOfOtherProgramsAreLeftAlone() throws IOException {
        NodeSettings node = applied(
                        """
                        waybill.cdc.enabled=true
                        waybill.subscriptions.to-billing.types[0]=a.*
                        waybill.subscriptions.to-billing.types[1]=b.*
                        waybill.subscriptions.to-billing.webhook.url=https://old.example
                        waybill.subscriptions.to-billing.webhook.headers.X-Team=red
                        waybill.subscriptions."v1.0".types=c.*
                        waybill.subscriptions."v1.0".endpoints.allow-private-addresses=false
                        """,
                        Map.of(
                                "WAYBILL_CDC", "false",
                                "WAYBILL_DRAIN_TIMEOUT", "3s",
                                "WAYBILL_SUBSCRIPTIONS_TO_BILLING_WEBHOOK_URL", "https://new.example",
                                "WAYBILL_SUBSCRIPTIONS_TO_BILLING_WEBHOOK_SECRET", SECRET,
                                "WAYBILL_SUBSCRIPTIONS_TO_BILLING_START_FROM", "now",
                                "WAYBILL_SUBSCRIPTIONS_TO_BILLING_WEBHOOK_HEADERS_X_API_KEY", "key",
                                "WAYBILL_SUBSCRIPTIONS_EXTRA_TYPES", "d.*",
                                "WAYBILL_SUBSCRIPTIONS_EXTRA_ENDPOINTS_GIVE_UP_AFTER", "2d",
                                "WAYBILL_URL", "jdbc:postgresql:shop",
                                "WAYBILL_PORT", "tcp://service:80"))
                .settings()
                .node();

        assertThat(node.cdc().isOn()).isFalse();
        assertThat(node.drainTimeout()).hasSeconds(3);
        assertThat(node.subscriptions()).containsOnlyKeys("to-billing", "v1.0", "extra");
        SubscriptionSettings billing = node.subscriptions().get("to-billing");
        assertThat(billing.types()).containsExactly("a.*", "b.*");
        assertThat(billing.startFrom()).isEqualTo("now");
        assertThat(billing.webhook().url()).isEqualTo("https://new.example");
        assertThat(billing.webhook().secret()).containsExactly(SECRET);
        assertThat(billing.webhook().headers()).isEqualTo(Map.of("X-Team", "red", "x-api-key", "key"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            pol-interval=1s                         | pol-interval: There is no such property. Did you mean poll-interval? (
            data-source=books                       | data-source: There is no such property. Did you mean datasource?
            subscriptions.a.start-form=now          | subscriptions.a.start-form: There is no such property. Did you mean start-from?
            dashboard.enabled=true                  | dashboard: There is no such property. There are: cdc, claim-retention,
            retry=5                                 | retry: It takes no value of its own, only properties below it: attempts,
            schema.name=hunter2                     | schema: It takes a value, and has no properties below it.
            poll-interval=30                        | poll-interval: Give a duration in whole numbers with units
            poll-interval=hunter2s                  | poll-interval: Give a duration in whole numbers with units
            enabled=hunter2                         | enabled: Give true or false.
            max-connections=hunter2                 | max-connections: Give a whole number.
            source=hunter2${MISSING}                | source: It has a ${...} that cannot be expanded.
            source=hunter2${waybill.source}         | source: It has a ${...} that cannot be expanded.
            require-tenant[0]=hunter2${MISSING}     | require-tenant[0]: It has a ${...} that cannot be expanded.
            source=${NAME:-hunter2}                 | source: Quarkus writes a default as ${NAME:default}
            subscriptions.a.webhook.secret=hunter2  | subscriptions.a.webhook.url: It is missing.
            subscriptions.a.kafka.servers=hunter2:1 | subscriptions.a.kafka: Add the dependency dev.waybill:waybill-kafka.
            keyring=hunter2                         | keyring: Add the dependency dev.waybill:waybill-schema.
            inboxes.a.webhook.secret=hunter2        | inboxes.a.webhook: The extension serves no path.
            """)
    void aMistakeIsNamedAndNoValueIsQuoted(String property, String mistake) {
        assertThatThrownBy(() -> applied("waybill." + property, Map.of()))
                .isInstanceOf(SetupException.class)
                .hasNoCause()
                .hasMessageContaining("waybill." + mistake)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void allMistakesAreListedTogetherWithThoseOfVariables() {
        assertThatThrownBy(() -> applied("waybill.prefx=a_", Map.of("WAYBILL_VALIDATE_ONYL", "true")))
                .hasMessageContainingAll("Did you mean prefix?", "Did you mean WAYBILL_VALIDATE_ONLY?");
    }

    @ParameterizedTest
    @CsvSource({
        "WAYBILL_STARTPAUSED, Did you mean WAYBILL_START_PAUSED?",
        "WAYBILL_REQUIRE_TENANT_0_, Did you mean WAYBILL_REQUIRE_TENANT?",
        "WAYBILL_SCHEDULES_NIGHTLY_BILLING_CRON, must first stand in a file"
    })
    void aVariableThatWouldHaveNoEffectIsAMistake(String variable, String advice) {
        assertThatThrownBy(() -> applied("", Map.of(variable, "true"))).hasMessageContaining(advice);
    }

    @Test
    void aScheduleComesFromTheFile() throws IOException {
        NodeProperties properties = applied("""
                waybill.schedules.nightly-billing.cron=0 0 2,14 * * *
                waybill.schedules.nightly-billing.type=billing.due
                """, Map.of("WAYBILL_SCHEDULES_NIGHTLY_BILLING_ZONE", "Europe/Berlin"));

        assertThat(properties
                        .settings()
                        .node()
                        .schedules()
                        .get("nightly-billing")
                        .cron())
                .isEqualTo("0 0 2,14 * * *");
    }

    @Test
    void aDamagedDurationIsRefused() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, ConfigReader::duration)
                .survivesDamageTo("500ms", "1h30m", "7d", "PT1H30M");
    }

    private static NodeProperties applied(String file, Map<String, String> variables) throws IOException {
        Properties written = new Properties();
        written.load(new StringReader(file));
        NodeProperties properties = new NodeProperties(new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withProfile("prod")
                .withSources(new PropertiesConfigSource(written, "application.properties", 250))
                .withSources(new EnvConfigSource(variables, 300))
                .build());
        properties.applyTo(Waybill.builder(new PGSimpleDataSource()), type -> null);
        return properties;
    }
}
