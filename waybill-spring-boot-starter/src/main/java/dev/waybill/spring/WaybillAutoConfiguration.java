package dev.waybill.spring;

import dev.waybill.Waybill;
import dev.waybill.spring.internal.listener.AnnotatedListeners;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Makes the application's {@link Waybill}, unless {@code waybill.enabled} is false. */
@AutoConfiguration
@ConditionalOnProperty(name = "waybill.enabled", matchIfMissing = true)
public final class WaybillAutoConfiguration {

    @Bean
    static TransactionTracker waybillTransactionTracker(
            EventBridge.Registration bridge, ConfigurableApplicationContext context) {
        return new TransactionTracker(bridge::isWaybills, context);
    }

    @Bean
    @ConditionalOnMissingBean(Waybill.class)
    @DependsOnDatabaseInitialization
    NodeLifecycle waybillLifecycle(ConfigurableApplicationContext context, TransactionTracker transactions) {
        return new NodeLifecycle(context, transactions);
    }

    @Bean
    @ConditionalOnBean(value = NodeLifecycle.class, search = SearchStrategy.CURRENT)
    Waybill waybill(NodeLifecycle lifecycle) {
        return lifecycle.bean();
    }

    /** Spring passes events up to a parent context, so a second bridge below it would publish them twice. */
    @Bean
    @ConditionalOnMissingBean
    static EventBridge.Registration waybillEventBridge() {
        return new EventBridge.Registration();
    }

    @Bean
    @ConditionalOnMissingBean(value = NodeLifecycle.class, search = SearchStrategy.CURRENT)
    SmartInitializingSingleton waybillUnservedListenersCheck(ConfigurableListableBeanFactory beans) {
        return () -> new AnnotatedListeners(beans).requireNone();
    }
}
