package dev.waybill.dashboard.internal;

import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.access.Forgery;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.changes.Change;
import dev.waybill.dashboard.internal.http.Bodies;
import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Json;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.http.Reply;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.Map;

/** A request to the JSON API. It has the pages' names, parameters and contents. */
record ApiCall(Site site, DashboardRequest request, String name) {
    Reply answer() {
        try {
            return serve();
        } catch (RuntimeException e) {
            Refusal refusal = Mishaps.explain(e);
            Reply reply = Json.reply(refusal.status(), Map.of("error", refusal.explanation()));
            return refusal.status() == 401 ? reply.with("WWW-Authenticate", "Bearer realm=\"Waybill\"") : reply;
        }
    }

    private Reply serve() {
        Visitor visitor = site.gate
                .admit(request, new Cookies(request))
                .orElseThrow(() -> new Refusal(401, "Sign in", "Send the password as Authorization: Bearer PASSWORD."));
        Params params = new Params().addEncoded(request.query());
        if (Site.isPost(request)) {
            Change change = Routes.change(name);
            Forgery.requireSameOrigin(request);
            Bodies.readJson(request, params);
            params.requireOnly(change.parameters());
            return Json.reply(200, change.makeAs(visitor, Visit.by(visitor, site.operations, site.readings, params)));
        }
        Visit visit = Visit.by(visitor, site.operations, site.readings, params);
        if (Routes.isChange(name)) {
            Change change = Routes.change(name);
            params.requireOnly(change.parameters());
            return Json.reply(200, change.preview(visit));
        }
        return Routes.direct(name, visit).orElseGet(() -> {
            Routes.View<?> view = Routes.view(name.equals("status") ? "" : name);
            params.requireOnly(view.parameters());
            return Json.reply(200, view.reader().apply(visit));
        });
    }
}
