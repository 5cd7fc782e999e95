package dev.waybill.spring.config;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spring.WaybillAutoConfiguration;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.internal.jackson3.Jackson3Codec;
import java.util.Optional;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.util.ClassUtils;

/**
 * Chooses the codec: the application's {@link PayloadCodec} bean, or else its Jackson 3 mapper, or else its Jackson 2
 * mapper. With none of them the node keeps its own.
 */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBean(Waybill.class)
public final class WaybillCodecAutoConfiguration {

    @Bean
    @Order(0)
    WaybillCustomizer waybillCodecCustomizer(ApplicationContext context) {
        return builder -> codec(context).ifPresent(builder::codec);
    }

    static Optional<PayloadCodec> codec(ApplicationContext context) {
        try {
            return Optional.ofNullable(
                            context.getBeanProvider(PayloadCodec.class).getIfAvailable())
                    .or(() -> usesJackson3(context) ? Jackson3Codec.find(context) : Optional.empty())
                    .or(() -> Jackson2Mappers.find(context));
        } catch (NoUniqueBeanDefinitionException several) {
            // A guess would decide what is stored, and what other services read.
            throw new SetupException("Waybill cannot choose between the beans " + several.getBeanNamesFound()
                    + " to write its events with. Mark one @Primary, or define one bean of type PayloadCodec.");
        }
    }

    private static boolean usesJackson3(ApplicationContext context) {
        String preferred = context.getEnvironment().getProperty("spring.http.converters.preferred-json-mapper");
        return !"jackson2".equalsIgnoreCase(preferred)
                && ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", context.getClassLoader());
    }
}
