package dev.waybill.examples.payments;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.TenantContext;
import dev.waybill.spring.idempotency.CallerResolver;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** An API key proves which merchant is calling. That merchant is the thread's tenant, and owns the idempotency keys. */
@Configuration(proxyBeanMethods = false)
class Merchants implements WebMvcConfigurer, HandlerInterceptor {

    @Validated
    @ConfigurationProperties("payments")
    record Settings(@NotEmpty Map<String, @NotBlank String> apiKeys) {}

    private static final ThreadLocal<String> MERCHANT = new ThreadLocal<>();

    private final Settings settings;

    Merchants(Settings settings) {
        this.settings = settings;
    }

    static String current() {
        return Objects.requireNonNull(MERCHANT.get(), "The thread has no merchant.");
    }

    @Bean
    TenantContext tenantContext() {
        return TenantContext.of(MERCHANT);
    }

    @Bean
    CallerResolver callers() {
        return request -> current();
    }

    @Override
    public void addInterceptors(InterceptorRegistry interceptors) {
        interceptors.addInterceptor(this).excludePathPatterns("/error");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        byte[] given = Objects.toString(request.getHeader("X-Api-Key"), "").getBytes(UTF_8);
        MERCHANT.set(settings.apiKeys().entrySet().stream()
                .filter(key -> MessageDigest.isEqual(given, key.getValue().getBytes(UTF_8)))
                .findAny()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.UNAUTHORIZED, "Give your key in X-Api-Key."))
                .getKey());
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception error) {
        MERCHANT.remove();
    }
}
