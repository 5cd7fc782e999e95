package dev.waybill.examples.shop;

import dev.waybill.TenantContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import org.hibernate.cfg.MultiTenancySettings;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Each shop is a tenant. A request sets its thread's shop, Waybill sets a listener's, and Hibernate reads it. */
@Configuration(proxyBeanMethods = false)
class Shops implements WebMvcConfigurer {

    private static final ThreadLocal<String> SHOP = new ThreadLocal<>();

    @Bean
    TenantContext tenantContext() {
        return TenantContext.of(SHOP);
    }

    @Bean
    HibernatePropertiesCustomizer hibernatesTenant() {
        return properties -> properties.put(MultiTenancySettings.MULTI_TENANT_IDENTIFIER_RESOLVER, new CurrentShop());
    }

    @Override
    public void addInterceptors(InterceptorRegistry interceptors) {
        interceptors.addInterceptor(new ShopFromHeader()).addPathPatterns("/orders/**", "/balances");
    }

    private static final class CurrentShop implements CurrentTenantIdentifierResolver<String> {

        /** Hibernate also asks while the application starts, and needs an answer. No shop can have this name. */
        @Override
        public String resolveCurrentTenantIdentifier() {
            return Objects.requireNonNullElse(SHOP.get(), "(none)");
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return false;
        }
    }

    /** The example believes the header. A real application takes the tenant from the caller's login. */
    private static final class ShopFromHeader implements HandlerInterceptor {

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            String shop = request.getHeader("Shop");
            if (shop == null || !shop.matches("[a-z0-9-]{1,40}")) {
                throw new ResponseStatusException(
                        HttpStatus.BAD_REQUEST,
                        "Name a shop in the header Shop, with up to 40 small letters, digits or dashes.");
            }
            SHOP.set(shop);
            return true;
        }

        @Override
        public void afterCompletion(
                HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception error) {
            SHOP.remove();
        }
    }
}
