package dev.waybill.spring.config;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;

/** Verifies the requests to the inboxes' paths. The filter is a bean, since only those have an order. */
@AutoConfiguration(after = WaybillPropertiesAutoConfiguration.class)
@ConditionalOnBean(name = WebhookRoutes.BEAN_NAME)
public final class WaybillWebhookAutoConfiguration {

    @Bean
    WebhookFilter waybillWebhookFilter(WebhookRoutes routes) {
        return new WebhookFilter(routes);
    }
}
