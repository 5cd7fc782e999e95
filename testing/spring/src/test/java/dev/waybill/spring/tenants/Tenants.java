package dev.waybill.spring.tenants;

import dev.waybill.TenantContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class Tenants {
    static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    @Bean
    TenantContext tenantContext() {
        return TenantContext.of(CURRENT);
    }
}
