package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;

import dev.waybill.Waybill;
import dev.waybill.testing.ParserCheck;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.StringUtils;

/** The samples are lines of name=value below {@code waybill}, so that names get their share of the damage. */
class DamagedPropertiesTest {

    private static final int SLIPS = 100;

    @ParameterizedTest
    @ValueSource(strings = {"""
            poll-interval=1m30s
            log-retention=P7DT1H
            drain-timeout=${UNSET:20s}
            max-connections=8
            validate-only=true
            retry.first-delay=500ms
            source=/shop/${waybill.prefix}
            prefix=wb_""", """
            subscriptions.a.types=invoice.*,order.paid
            subscriptions.a.start-from=2030-01-31T00:00:00Z
            subscriptions.a.rate-limit.calls=5
            subscriptions.a.rate-limit.per=1s
            subscriptions.a.webhook.url=https://me:hunter2hunter2@localhost/{type}
            subscriptions.a.webhook.secret[0]=${secret}""", """
            inboxes.b.rabbitmq.uri=amqp://me:hunter2hunter2@localhost/v
            inboxes.b.rabbitmq.queues=q,r
            inboxes.b.key.json=/order/id
            inboxes[c.d].kafka.servers=localhost:9092
            inboxes[c.d].kafka.group=g
            inboxes[c.d].kafka.topics=t
            inboxes[c.d].kafka.properties.fetch.max.bytes=1024"""})
    void theyAreAppliedOrRefusedWithoutTheirSecrets(String sample) throws Exception {
        ParserCheck.refusingWith(InvalidPropertiesException.class, DamagedPropertiesTest::apply)
                .hiding("hunter2hunter2")
                .hiding(SECRET)
                .survivesDamageTo(SLIPS, sample);
    }

    /** Its own work grows with the square of a name's parts, and of nested placeholders. */
    private static boolean springCopesWith(String name, String value) {
        return name.length() < 300 && StringUtils.countOccurrencesOf(value, "${") < 100;
    }

    private static void apply(String lines) {
        Map<String, Object> properties = new LinkedHashMap<>(Map.of("secret", SECRET));
        lines.lines()
                .limit(20)
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2 && springCopesWith(pair[0], pair[1]))
                .forEach(pair -> properties.put("waybill." + pair[0], pair[1]));
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            context.getEnvironment().getPropertySources().addLast(new MapPropertySource("test", properties));
            ConfigurationPropertySources.attach(context.getEnvironment());
            context.refresh();
            new PropertiesCustomizer(context).customize(Waybill.builder(new DriverManagerDataSource()));
        }
    }
}
