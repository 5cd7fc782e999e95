package dev.waybill.spring.idempotency;

import dev.waybill.Waybill;
import dev.waybill.spring.WaybillAutoConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.HandlerAdapter;

/** Serves {@link Idempotent} methods. */
@AutoConfiguration(
        after = WaybillAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration",
            "org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration"
        })
@ConditionalOnBean(Waybill.class)
@ConditionalOnWebApplication
@ConditionalOnClass(name = "org.springframework.web.bind.annotation.RequestMapping")
public final class WaybillIdempotencyAutoConfiguration {

    private static final String ADAPTER = "waybillIdempotentAdapter";

    @Bean
    SmartInitializingSingleton waybillIdempotentMethodsCheck(ConfigurableListableBeanFactory beans) {
        return () -> IdempotentMethods.check(beans, beans.containsBean(ADAPTER));
    }

    /** A dispatcher that finds any adapter makes none of its own, so this one comes only beside Spring's. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.HandlerAdapter")
    @ConditionalOnBean(type = "org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter")
    static class InSpringMvc {

        @Bean(ADAPTER)
        IdempotentAdapter waybillIdempotentAdapter(
                Waybill waybill, ObjectProvider<HandlerAdapter> adapters, ObjectProvider<CallerResolver> callers) {
            return new IdempotentAdapter(waybill, adapters, callers.getIfAvailable(PrincipalCaller::new));
        }
    }
}
