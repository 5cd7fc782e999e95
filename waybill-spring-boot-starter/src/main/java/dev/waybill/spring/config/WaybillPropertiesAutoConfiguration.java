package dev.waybill.spring.config;

import dev.waybill.Waybill;
import dev.waybill.spring.WaybillAutoConfiguration;
import dev.waybill.webhook.WebhookVerifier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Configures the node from the {@code waybill.*} properties. */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBean(Waybill.class)
public final class WaybillPropertiesAutoConfiguration {

    @Bean
    PropertiesCustomizer waybillPropertiesCustomizer(ConfigurableApplicationContext context) {
        return new PropertiesCustomizer(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(WebhookVerifier.class)
    static class Webhooks {

        @Bean(WebhookRoutes.BEAN_NAME)
        WebhookRoutes waybillWebhookRoutes(ApplicationContext context, ObjectProvider<Waybill> waybill) {
            return new WebhookRoutes(context, waybill);
        }
    }
}
