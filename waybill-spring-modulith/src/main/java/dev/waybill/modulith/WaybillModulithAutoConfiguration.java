package dev.waybill.modulith;

import dev.waybill.spring.WaybillCustomizer;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;

/** Takes over the events that Spring Modulith would send to Kafka or RabbitMQ, where the starter has made a real node. */
@AutoConfiguration
@RegisterReflectionForBinding({StoredMessage.class, SealedMessage.class})
public final class WaybillModulithAutoConfiguration {

    @Bean
    static Takeover waybillModulithTakeover(ConfigurableApplicationContext context) {
        return new Takeover(context);
    }

    @Bean
    static ExternalizerListeners waybillModulithListeners(Takeover takeover, ConfigurableApplicationContext context) {
        return new ExternalizerListeners(takeover, context);
    }

    @Bean
    static StartChecks waybillModulithChecks(Takeover takeover, ConfigurableApplicationContext context) {
        return new StartChecks(takeover, context);
    }

    /** The senders run in every mode, so that what is stored still goes out after a change of mode. */
    @Bean
    @Order(0)
    static WaybillCustomizer waybillModulithSenders(Takeover takeover) {
        return builder -> takeover.transports()
                .forEach(transport -> new Sender(transport, () -> takeover.broker(transport)).addTo(builder));
    }
}
