package dev.waybill.modulith;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.testing.TestDatabase;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.Externalized;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.transaction.support.TransactionTemplate;

/** A Modulith application with both brokers' modules. Only {@link Transferred} knows of Waybill. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class Shop {

    static final String MODE = "spring.modulith.events.externalization.mode";

    /** The topic and the exchange of the test that is running. */
    static volatile String target = "orders";

    private static final String BY_ID = "#{@routes.target()}::#{id()}";

    @Externalized(BY_ID)
    public record Placed(String id, int step) {}

    @Externalized(BY_ID)
    public record Paid(String id, int step, BigDecimal amount) {}

    @Externalized("#{@routes.target()}")
    public record Counted(int step) {}

    @Externalized(BY_ID)
    @EventType("money.transferred")
    public record Transferred(
            @EventKey String id,
            @Subject("payer") String payer,
            @Sensitive(of = "payer") String payerName,
            @Subject("payee") int payee,
            @Sensitive(of = "payee") String payeeName) {}

    @Externalized("#{@routes.target()}::#{email()}")
    public record Joined(@Sensitive String email) {}

    public record Address(String text) {}

    @Externalized("#{@routes.target()}::#{address().text()}")
    public record Moved(@Sensitive Address address) {}

    public record Customer(@Subject String id, String name) {}

    @Externalized(BY_ID)
    public record Aged(
            String id, @Sensitive int age, @Sensitive Customer customer) {}

    @Externalized("#{@routes.target()}::order.cancelled")
    public record Cancelled(@Sensitive String reason) {}

    /** Like a jMolecules identifier, but nothing could read it back. */
    public interface Identifier {
        @JsonValue
        String value();
    }

    @Externalized("#{@routes.target()}::#{id().value()}")
    public record Shipped(Identifier id) {}

    /** It is routed in code, without a key, and mapped to a {@link Notice} with headers. */
    @Externalized
    public record Refunded(String id, String reason) {}

    public record Notice(String order) {}

    /** It is mapped to a message that has a key of its own. */
    @Externalized("#{@routes.target()}::ignored")
    public record Deleted(String id) {}

    record Internal(String id) {}

    public static final class Routes {
        public String target() {
            return target;
        }
    }

    @Bean
    Routes routes() {
        return new Routes();
    }

    @Bean
    static EventExternalizationConfiguration externalization(Environment environment) {
        return EventExternalizationConfiguration.defaults(Shop.class.getPackageName())
                .route(Refunded.class, event -> RoutingTarget.forTarget(target).withoutKey())
                .mapping(Refunded.class, event -> new Notice(event.id()))
                .mapping(
                        Deleted.class,
                        event -> MessageBuilder.withPayload(KafkaNull.INSTANCE)
                                .setHeader(KafkaHeaders.KEY, event.id())
                                .setHeader("why", "asked")
                                .build())
                .headers(
                        Notice.class,
                        notice -> Map.of(
                                "waybill-order-key",
                                notice.order(),
                                "till",
                                7,
                                "größe",
                                "süß",
                                "priority",
                                3,
                                "amqp_expiration",
                                "600000"))
                .serializeExternalization(environment.containsProperty("shop.one-at-a-time"))
                .build();
    }

    static ConfigurableApplicationContext start(
            TestDatabase database, Consumer<GenericApplicationContext> beans, List<String> common, String... more) {
        List<String> properties = new ArrayList<>(List.of(
                "spring.datasource.url=" + database.url(),
                "spring.datasource.hikari.minimum-idle=1",
                "logging.level.root=warn",
                "logging.level.kafka=error",
                "logging.level.org.apache.kafka=error"));
        properties.addAll(common);
        properties.addAll(List.of(more));
        return new SpringApplicationBuilder(Shop.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers((GenericApplicationContext context) -> beans.accept(context))
                .properties(properties.toArray(String[]::new))
                .run();
    }

    static void commit(ConfigurableApplicationContext shop, Object... events) {
        shop.getBean(TransactionTemplate.class)
                .executeWithoutResult(status -> List.of(events).forEach(shop::publishEvent));
    }
}
