package dev.waybill.spring.dashboard;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.dashboard.DashboardResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.HttpRequestHandler;

/** Hands the requests that have passed the application's filters to the dashboard. */
final class DashboardHandler implements HttpRequestHandler {
    private static final String ANY_ROLE = "*";

    private final DashboardProperties properties;
    private final SingletonSupplier<Dashboard> dashboard;

    DashboardHandler(Waybill waybill, DashboardProperties properties, String application) {
        this.properties = properties;
        Dashboard.Builder builder =
                Dashboard.builder().title(Objects.requireNonNullElse(properties.title(), application));
        try {
            Optional.ofNullable(properties.password()).ifPresent(builder::password);
            properties.hosts().forEach(builder::host);
        } catch (IllegalArgumentException e) {
            throw new SetupException("waybill.dashboard: " + e.getMessage());
        }
        if (properties.readOnly()) {
            builder.readOnly();
        }
        // The node has not started yet.
        dashboard = SingletonSupplier.of(() -> builder.build(waybill.operations()));
    }

    @Override
    public void handleRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String role = properties.role();
        if (role == null && properties.password() == null && request.getUserPrincipal() != null) {
            // The application's users may be its customers.
            response.setStatus(HttpServletResponse.SC_FORBIDDEN);
            response.setContentType("text/plain");
            response.getWriter().println("No login is enough for the dashboard until waybill.dashboard.role is set.");
            return;
        }
        if (role != null && !role.equals(ANY_ROLE) && !request.isUserInRole(role)) {
            response.sendError(HttpServletResponse.SC_FORBIDDEN);
            return;
        }
        boolean onlyLooks = properties.changeRole() != null && !request.isUserInRole(properties.changeRole());
        DashboardResponse answer =
                dashboard.obtain().handle(new ServletCall(request, properties.path(), onlyLooks, role != null));
        response.setStatus(answer.status());
        answer.headers().forEach(header -> response.addHeader(header.getKey(), header.getValue()));
        response.setContentLength(answer.body().length);
        response.getOutputStream().write(answer.body());
    }
}
