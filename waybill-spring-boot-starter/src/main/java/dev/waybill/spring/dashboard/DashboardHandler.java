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
        if (properties.role() != null && !request.isUserInRole(properties.role())) {
            response.sendError(HttpServletResponse.SC_FORBIDDEN);
            return;
        }
        boolean onlyLooks = properties.changeRole() != null && !request.isUserInRole(properties.changeRole());
        DashboardResponse answer = dashboard.obtain().handle(new ServletCall(request, properties.path(), onlyLooks));
        response.setStatus(answer.status());
        answer.headers().forEach(header -> response.addHeader(header.getKey(), header.getValue()));
        response.setContentLength(answer.body().length);
        response.getOutputStream().write(answer.body());
    }
}
