package dev.waybill.spring.dashboard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The dashboard's settings. A misspelt one is refused, since it might have been meant to keep people out.
 *
 * @param enabled Whether to serve the dashboard. It needs waybill-dashboard and Spring MVC.
 * @param path Where to serve it, below the dispatcher servlet.
 * @param role The role that a user needs to look, without ROLE_. With *, the application's own rules decide.
 *     Without one, no login admits.
 * @param changeRole The role that a user also needs to change anything.
 * @param readOnly Whether to refuse every change.
 * @param password A password that the dashboard asks for itself, for an application that has no login.
 * @param hosts The host names to answer to, besides the loopback ones.
 * @param title Shown on every page. The default is spring.application.name.
 */
@ConfigurationProperties(prefix = "waybill.dashboard", ignoreUnknownFields = false)
record DashboardProperties(
        boolean enabled,
        @DefaultValue("/waybill") String path,
        @Nullable String role,
        @Nullable String changeRole,
        boolean readOnly,
        @Nullable String password,
        @DefaultValue List<String> hosts,
        @Nullable String title) {
    DashboardProperties {
        path = path.replaceFirst("/$", "");
        if (!path.matches("(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)+")) {
            throw new IllegalArgumentException("waybill.dashboard.path must look like /waybill or /ops/events.");
        }
    }

    @Override
    public String toString() {
        return "The dashboard at " + path;
    }
}
