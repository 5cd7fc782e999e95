package dev.waybill.dashboard.internal;

import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.access.Forgery;
import dev.waybill.dashboard.internal.access.Password;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.changes.Change;
import dev.waybill.dashboard.internal.changes.Done;
import dev.waybill.dashboard.internal.http.Bodies;
import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.http.Reply;
import dev.waybill.dashboard.internal.show.Frame;
import dev.waybill.dashboard.internal.show.Template;
import dev.waybill.dashboard.internal.templates.JteconfirmGenerated;
import dev.waybill.dashboard.internal.templates.JtefindGenerated;
import dev.waybill.dashboard.internal.templates.JteproblemGenerated;
import dev.waybill.dashboard.internal.templates.JtesigninGenerated;
import dev.waybill.dashboard.internal.views.Find;
import dev.waybill.dashboard.internal.views.Readings;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request from a browser. */
final class PageCall {
    private static final String NOTICE = "notice";

    private final Site site;
    private final DashboardRequest request;
    private final String name;
    private final Cookies cookies;
    private final Params params = new Params();
    private @Nullable Visitor visitor;
    private String tenant = "";
    private Readings readings;

    PageCall(Site site, DashboardRequest request, String name) {
        this.site = site;
        this.request = request;
        this.name = name;
        this.cookies = new Cookies(request);
        this.readings = site.readings;
    }

    Reply answer() {
        Reply reply;
        try {
            reply = serve();
        } catch (RuntimeException e) {
            reply = problem(Mishaps.explain(e));
        }
        return cookies.addTo(reply);
    }

    private Reply problem(Refusal refusal) {
        if (refusal.status() != 503) {
            return page(refusal.status(), JteproblemGenerated::render, refusal, "");
        }
        return request.method().equals("POST")
                ? page(503, JteproblemGenerated::render, refusal, "The change may have been made. See Activity.")
                : page(503, JteproblemGenerated::render, refusal, "This page tries again by itself.")
                        .with("Refresh", "5");
    }

    private Reply serve() {
        Visitor admitted = site.gate.admit(request, cookies).orElse(null);
        visitor = admitted;
        params.addEncoded(request.query());
        boolean post = Site.isPost(request);
        if (post) {
            Forgery.requireSameOrigin(request);
            Bodies.readForm(request, params);
            Forgery.requireToken(cookies, params);
        }
        if (post && params.text("password").isPresent()) {
            return signIn();
        }
        if (admitted == null) {
            return signInForm(401, post ? "Your session has ended, and nothing was changed." : "");
        }
        Visit visit = Visit.by(admitted, site.operations, site.readings, params);
        tenant = visit.tenant();
        readings = visit.readings();
        if (post && name.equals("sign-out")) {
            Password.signOut(cookies);
            return Reply.redirect("./");
        }
        return post ? change(Routes.change(name), admitted, visit) : lookOrCorrect(admitted, visit);
    }

    /** A mistake in a form comes back in that form, with all that was typed. */
    private Reply lookOrCorrect(Visitor admitted, Visit visit) {
        try {
            return look(admitted, visit);
        } catch (Refusal | IllegalArgumentException e) {
            Refusal refusal = Mishaps.explain(e);
            Routes.View<?> form = Routes.formOf(name)
                    .filter(unused -> refusal.status() == 400)
                    .orElseThrow(() -> refusal);
            return view(400, form, visit, refusal.explanation());
        }
    }

    private Reply look(Visitor admitted, Visit visit) {
        if (name.equals("find")) {
            Find found = Find.read(visit);
            return found.matches().size() == 1
                    ? Reply.redirect(
                            found.matches().get(0).place().inTenant(tenant).href())
                    : page(found.matches().isEmpty() ? 404 : 200, JtefindGenerated::render, found, "");
        }
        if (Routes.isChange(name)) {
            Change.requireAllowed(admitted);
            return confirmation(200, Routes.change(name), visit, "");
        }
        return Routes.direct(name, visit).orElseGet(() -> view(200, Routes.view(name), visit, ""));
    }

    private <M> Reply view(int status, Routes.View<M> view, Visit visit, String complaint) {
        M model = view.reader().apply(visit);
        readings.recent();
        readings.checkTenant();
        return page(status, view.template(), model, complaint);
    }

    private Reply change(Change change, Visitor admitted, Visit visit) {
        try {
            Done done = change.makeAs(admitted, visit);
            cookies.set(NOTICE, done.message());
            return Reply.redirect(done.next().inTenant(tenant).href());
        } catch (IllegalArgumentException | IllegalStateException e) {
            Refusal refusal = Mishaps.explain(e);
            return confirmation(refusal.status(), change, visit, refusal.explanation());
        }
    }

    private Reply confirmation(int status, Change change, Visit visit, String complaint) {
        readings.recent();
        readings.checkTenant();
        return page(status, JteconfirmGenerated::render, change.preview(visit), complaint);
    }

    /** The form is sent to the page that was asked for, so that signing in leads there and nowhere else. */
    private Reply signIn() {
        try {
            Password password = site.gate.password();
            if (password != null) {
                password.signIn(
                        params.textOrEmpty("operator"), params.required("password"), request.remoteAddress(), cookies);
            }
            return Reply.redirect(here());
        } catch (Refusal refusal) {
            return signInForm(refusal.status(), refusal.explanation());
        }
    }

    private Reply signInForm(int status, String complaint) {
        visitor = null;
        if (name.contains("/")) {
            // A cookie that was set from there would not reach the other pages.
            return Reply.redirect(root());
        }
        return page(status, JtesigninGenerated::render, here(), complaint).with("WWW-Authenticate", "Bearer");
    }

    private String here() {
        return Routes.exists(name) ? "./" + name + Site.queryOf(request) : "./";
    }

    private String root() {
        return "../".repeat((int) name.chars().filter(c -> c == '/').count());
    }

    private <M> Reply page(int status, Template<M> template, M model, String complaint) {
        Map<String, String> fields = new LinkedHashMap<>(request.formFields());
        fields.put(Forgery.FIELD, Forgery.token(cookies));
        String notice = "";
        // A page that refreshes itself in another tab must not use it up.
        if (request.header("Waybill-Refresh") == null) {
            notice = cookies.get(NOTICE).orElse("");
            cookies.remove(NOTICE);
        }
        Frame frame = new Frame(
                root(),
                site.title,
                cookies.plain("theme"),
                visitor,
                visitor == null ? null : readings.last(),
                readings.now(),
                tenant,
                readings.doubtOfTenant(),
                params,
                fields,
                notice,
                complaint);
        return Reply.html(status, template.render(frame, model));
    }
}
