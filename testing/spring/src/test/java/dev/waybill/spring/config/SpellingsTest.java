package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.settings.CdcSettings;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.KafkaSettings;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.SubscriptionSettings;
import dev.waybill.settings.WebhookSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The many ways in which Spring lets one property be written. */
class SpellingsTest {

    private static final String TO_BILLING = """
            subscriptions:
              to-billing:
                types: [a, b]
                webhook:
                  url: https://localhost
                  headers: {X-Api-Key: from-the-file}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"WAYBILL_SUBSCRIPTIONS_TOBILLING_", "WAYBILL_SUBSCRIPTIONS_TO_BILLING_"})
    void aVariableOverridesASubscriptionAndMakesNoSecondOne(String prefix) {
        boolean dashesKept = prefix.contains("TO_");
        var subscriptions = Configured.under(TO_BILLING)
                .variable(prefix + "WEBHOOK_SECRET_0", SECRET)
                .variable(prefix + "WEBHOOK_HEADERS_" + (dashesKept ? "X_API_KEY" : "XAPIKEY"), "pa${ss}word")
                .variable(prefix + "TYPES", "c,d")
                .properties()
                .subscriptions();

        assertThat(subscriptions).containsOnlyKeys("to-billing");
        assertThat(subscriptions.get("to-billing").types()).containsExactly("c", "d");
        assertThat(subscriptions.get("to-billing").webhook())
                .isEqualTo(new WebhookSettings(
                        "https://localhost", List.of(SECRET), Map.of("X-Api-Key", "pa${ss}word"), false, null));
    }

    @Test
    void variablesAloneMakeASubscription() {
        NodeSettings properties = Configured.by("")
                .variable("WAYBILL_SUBSCRIPTIONS_AUDIT_TYPES", "*")
                .variable("WAYBILL_SUBSCRIPTIONS_AUDIT_KAFKA_SERVERS", "one:9092,two:9092")
                .variable("WAYBILL_SUBSCRIPTIONS_AUDIT_KAFKA_TOPIC", "audit")
                .variable("WAYBILL_SUBSCRIPTIONS_AUDIT_KAFKA_PROPERTIES_COMPRESSION_TYPE", "zstd")
                .variable("WAYBILL_POLL_INTERVAL", "2s")
                .variable("WAYBILL_DRAINTIMEOUT", "3s")
                .properties();

        KafkaSettings kafka = properties.subscriptions().get("audit").kafka();
        assertThat(kafka.servers()).containsExactly("one:9092", "two:9092");
        assertThat(kafka.properties()).isEqualTo(Map.of("compression.type", "zstd"));
        assertThat(properties.pollInterval()).hasSeconds(2);
        assertThat(properties.drainTimeout()).hasSeconds(3);
    }

    @Test
    void onlyAVariableThatLooksLikeASlipIsRefused() {
        assertThat(Configured.by("")
                        .variable("WAYBILL_URL", "jdbc:postgresql:shop")
                        .variable("WAYBILL_USER", "shop")
                        .variable("WAYBILL_DB", "shop")
                        .variable("WAYBILL_PORT_8080_TCP", "tcp://localhost:8080")
                        .variable("WAYBILL_VALIDATE_ONLX", "true")
                        .mistakes())
                .singleElement()
                .asString()
                .contains("Did you mean waybill.validate-only?", "WAYBILL_VALIDATE_ONLX");
    }

    @Test
    void aNameIsKeptAsItWasWritten() {
        var inboxes = Configured.under("""
                        inboxes:
                          fromShop: {dropStale: true}
                          from_bank: {drop_stale: true}
                          "[eu.partner]": {drop-stale: true}
                        """).settings().own().inboxes();

        assertThat(inboxes).containsOnlyKeys("fromShop", "from_bank", "eu.partner");
        assertThat(inboxes.values()).allMatch(InboxSettings::dropStale);
    }

    @Test
    void aNameAloneMakesAnInbox() {
        assertThat(Configured.under("inboxes:\n  shop:").settings().own().inboxes())
                .containsOnlyKeys("shop");
    }

    @Test
    void namesThatSpringWouldMergeAreRefused() {
        assertThat(Configured.under("inboxes: {from-shop: {drop-stale: true}, fromShop: {drop-stale: false}}")
                        .mistakes())
                .singleElement()
                .asString()
                .startsWith("waybill.inboxes.fromShop: Spring cannot tell this name from from-shop.");
    }

    @ParameterizedTest
    @CsvSource({
        "500ms,PT0.5S",
        "1h30m,PT1H30M",
        "1h 30m,PT1H30M",
        "7d,P7D",
        "PT1H30M,PT1H30M",
        "pt1h30m,PT1H30M",
        "0,PT0S"
    })
    void durationsAreSpringsOrTheRelays(String text, Duration expected) {
        assertThat(Configured.under("log-retention: " + text).properties().logRetention())
                .isEqualTo(expected);
    }

    @Test
    void cdcIsASwitchOrASectionAndTheFirstSourceWins() {
        assertThat(Configured.under("cdc: true")
                        .variable("WAYBILL_CDC_USER", "feed")
                        .properties()
                        .cdc())
                .isEqualTo(new CdcSettings(true, null, "feed", null));
        assertThat(Configured.under("cdc.enabled: true")
                        .variable("WAYBILL_CDC", "false")
                        .without("dev.waybill.cdc")
                        .properties()
                        .cdc())
                .isEqualTo(new CdcSettings(false, null, null, null));
    }

    @Test
    void aTimeNeedsNoQuotesAndKafkasOwnVariablesCanBeEscaped() {
        SubscriptionSettings audit =
                Configured.under("""
                        subscriptions.audit:
                          types: "*"
                          start-from: 2026-01-31T09:00:00Z
                          kafka:
                            servers: localhost:9092
                            topic: audit
                            properties:
                              config.providers: env
                              ssl.key.password: \\${env:KEY}
                        """).properties().subscriptions().get("audit");

        assertThat(audit.startFrom()).isEqualTo("2026-01-31T09:00:00Z");
        assertThat(audit.kafka().properties()).containsEntry("ssl.key.password", "${env:KEY}");
    }

    @Test
    void emptySectionsAndValuesCountAsAbsent() {
        NodeSettings properties = Configured.under("""
                        subscriptions:
                        retry: {}
                        cdc:
                        poll-interval: ${UNSET:}
                        """).properties();

        assertThat(properties.subscriptions()).isEmpty();
        assertThat(properties.retry()).isNull();
        assertThat(properties.cdc()).isNull();
        assertThat(properties.pollInterval()).isNull();
    }
}
