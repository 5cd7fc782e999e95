package dev.waybill.dashboard.internal.access;

import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import java.util.UUID;

/**
 * Keeps other sites from making changes through an operator's browser. A form must repeat a cookie's token. That alone
 * is not enough, since every port of a host shares its cookies, so the browser's word on the origin is checked too.
 */
public final class Forgery {
    public static final String FIELD = "waybill-token";

    private static final String COOKIE = "token";

    private Forgery() {}

    public static String token(Cookies cookies) {
        return cookies.get(COOKIE).orElseGet(() -> {
            String token = UUID.randomUUID().toString();
            cookies.set(COOKIE, token);
            return token;
        });
    }

    public static void requireToken(Cookies cookies, Params form) {
        if (cookies.get(COOKIE)
                .filter(token -> Password.same(token, form.textOrEmpty(FIELD)))
                .isEmpty()) {
            throw new Refusal(
                    403,
                    "The form is out of date",
                    "Nothing was changed. Go back, load the page again, and repeat it. It needs cookies.");
        }
    }

    /** A request with neither header is not from a browser. */
    public static void requireSameOrigin(DashboardRequest request) {
        String site = request.header("Sec-Fetch-Site");
        String origin = request.header("Origin");
        boolean same = site != null ? site.equals("same-origin") : origin == null || isOwn(origin, request);
        if (!same) {
            throw new Refusal(
                    403,
                    "The request came from another site",
                    "Nothing was changed. If a proxy is in between, have it pass the Host header on.");
        }
    }

    private static boolean isOwn(String origin, DashboardRequest request) {
        String authority = origin.replaceFirst("^https?://", "");
        return authority.equalsIgnoreCase(request.header("Host"))
                || authority.equalsIgnoreCase(request.header("X-Forwarded-Host"));
    }
}
