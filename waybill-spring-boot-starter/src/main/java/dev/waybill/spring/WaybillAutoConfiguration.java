package dev.waybill.spring;

import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

/** Makes the application's {@link Waybill}, unless {@code waybill.enabled} is false. */
@AutoConfiguration
@ConditionalOnProperty(name = "waybill.enabled", matchIfMissing = true)
public final class WaybillAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    Waybill waybill(DataSource dataSource, ObjectProvider<WaybillCustomizer> customizers) {
        WaybillBuilder builder = Waybill.builder(dataSource);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.start();
    }
}
