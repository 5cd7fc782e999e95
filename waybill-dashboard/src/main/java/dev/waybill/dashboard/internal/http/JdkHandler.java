package dev.waybill.dashboard.internal.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpPrincipal;
import com.sun.net.httpserver.HttpsExchange;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.DashboardResponse;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The adapter for the JDK's server. */
public record JdkHandler(Dashboard dashboard) implements HttpHandler {
    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            DashboardResponse response = dashboard.handle(new Request(exchange));
            response.headers().forEach(header -> exchange.getResponseHeaders().add(header.getKey(), header.getValue()));
            boolean empty =
                    response.body().length == 0 || exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), empty ? -1 : response.body().length);
            if (!empty) {
                exchange.getResponseBody().write(response.body());
            }
        }
    }

    private record Request(HttpExchange exchange) implements DashboardRequest {
        @Override
        public String method() {
            return exchange.getRequestMethod();
        }

        @Override
        public String mountPath() {
            return exchange.getHttpContext().getPath().replaceFirst("/$", "");
        }

        @Override
        public String path() {
            return exchange.getRequestURI().getPath().substring(mountPath().length());
        }

        @Override
        public @Nullable String query() {
            return exchange.getRequestURI().getRawQuery();
        }

        @Override
        public @Nullable String header(String name) {
            return exchange.getRequestHeaders().getFirst(name);
        }

        @Override
        public InputStream body() {
            return exchange.getRequestBody();
        }

        @Override
        public String remoteAddress() {
            return exchange.getRemoteAddress().getAddress().getHostAddress();
        }

        @Override
        public boolean secure() {
            return exchange instanceof HttpsExchange;
        }

        @Override
        public @Nullable String user() {
            HttpPrincipal principal = exchange.getPrincipal();
            return principal == null ? null : principal.getUsername();
        }
    }
}
