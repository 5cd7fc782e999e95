package dev.waybill.spring.dashboard;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillAutoConfiguration;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;

/** Serves the dashboard if {@code waybill.dashboard.enabled} is true. */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBooleanProperty("waybill.dashboard.enabled")
@ConditionalOnBean(Waybill.class)
@EnableConfigurationProperties(DashboardProperties.class)
public final class WaybillDashboardAutoConfiguration {
    private static final String LIBRARY = "dev.waybill.dashboard.Dashboard";

    @Bean
    @ConditionalOnMissingClass(LIBRARY)
    @SuppressWarnings("DoNotCallSuggester") // Spring calls it, and so stops the start.
    SmartInitializingSingleton waybillDashboardIsMissing() {
        throw new SetupException(
                "waybill.dashboard.enabled is true. Add the dependency dev.waybill:waybill-dashboard.");
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @SuppressWarnings("DoNotCallSuggester") // As above.
    SmartInitializingSingleton waybillDashboardNeedsServlets() {
        throw new SetupException(
                "waybill.dashboard.enabled needs Spring MVC. Beside WebFlux, run `waybill dashboard`.");
    }

    /** Inside the dispatcher, and not a servlet of its own, so that the application's security rules match its path. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = {LIBRARY, "org.springframework.web.servlet.DispatcherServlet"})
    static class InSpringMvc {
        @Bean
        HandlerMapping waybillDashboardMapping(
                Waybill waybill, DashboardProperties properties, Environment environment) {
            DashboardHandler handler =
                    new DashboardHandler(waybill, properties, environment.getProperty("spring.application.name", ""));
            // Ahead of the controllers, one of which may take every path.
            return new SimpleUrlHandlerMapping(Map.of(properties.path() + "/**", handler), -1);
        }
    }
}
