package dev.waybill.dashboard.internal;

import dev.waybill.Operations;
import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.access.Gate;
import dev.waybill.dashboard.internal.http.Assets;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.http.Reply;
import dev.waybill.dashboard.internal.views.Readings;
import java.util.Set;

/** One dashboard. It hands each request to the assets, the API or the pages. */
public final class Site {
    private static final String API = "api/";

    final Operations operations;
    final Gate gate;
    final String title;
    final Readings readings;

    public Site(Operations operations, Gate gate, String title) {
        this.operations = operations;
        this.gate = gate;
        this.title = title;
        this.readings = new Readings(operations);
    }

    public Reply answer(DashboardRequest request) {
        if (request.path().isEmpty()) {
            // Relative links need the slash.
            String mount = request.mountPath();
            return Reply.redirect("./" + mount.substring(mount.lastIndexOf('/') + 1) + "/" + queryOf(request));
        }
        String name = request.path().substring(1);
        return Assets.find(name)
                .orElseGet(() -> name.startsWith(API)
                        ? new ApiCall(this, request, name.substring(API.length())).answer()
                        : new PageCall(this, request, name).answer());
    }

    /** With its question mark, or nothing if it has none that is fit for a header. */
    static String queryOf(DashboardRequest request) {
        String query = request.query();
        return query != null && query.matches("[!-~]+") ? "?" + query : "";
    }

    static boolean isPost(DashboardRequest request) {
        if (!Set.of("GET", "HEAD", "POST").contains(request.method())) {
            throw new Refusal(405, "That method is not allowed", "Use GET to look, and POST to change.");
        }
        return request.method().equals("POST");
    }
}
