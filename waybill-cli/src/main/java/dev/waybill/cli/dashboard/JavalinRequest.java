package dev.waybill.cli.dashboard;

import dev.waybill.dashboard.DashboardRequest;
import io.javalin.http.Context;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A request to a dashboard at the server's root. */
record JavalinRequest(Context context) implements DashboardRequest {
    @Override
    public String method() {
        return context.req().getMethod();
    }

    @Override
    public String mountPath() {
        return "";
    }

    @Override
    public String path() {
        return context.path();
    }

    @Override
    public @Nullable String query() {
        return context.queryString();
    }

    @Override
    public @Nullable String header(String name) {
        return context.header(name);
    }

    @Override
    public InputStream body() {
        return context.bodyInputStream();
    }

    @Override
    public String remoteAddress() {
        return context.req().getRemoteAddr();
    }

    @Override
    public boolean secure() {
        return context.req().isSecure();
    }
}
