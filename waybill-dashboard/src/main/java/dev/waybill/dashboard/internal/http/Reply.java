package dev.waybill.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.dashboard.DashboardResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An answer. There is no way to make one without the protective headers. */
public final class Reply implements DashboardResponse {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    private final int status;
    private final byte[] body;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final List<String> cookies = new ArrayList<>();

    public Reply(int status, String contentType, byte[] body) {
        this.status = status;
        this.body = body;
        headers.put("Content-Type", contentType);
        headers.put("Cache-Control", "no-store");
        headers.put("Content-Security-Policy", POLICY);
        headers.put("X-Content-Type-Options", "nosniff");
        headers.put("X-Frame-Options", "DENY");
        // Under no-referrer, browsers would send a form's Origin as null.
        headers.put("Referrer-Policy", "same-origin");
        headers.put("Cross-Origin-Resource-Policy", "same-origin");
    }

    public static Reply html(int status, String page) {
        return new Reply(status, "text/html; charset=utf-8", page.getBytes(UTF_8));
    }

    /** The place is relative, so that it holds behind a proxy that changes the path. */
    public static Reply redirect(String place) {
        return new Reply(303, "text/plain", new byte[0]).with("Location", place);
    }

    /** Never under the type that the bytes claim, which might be one that a browser runs. */
    public static Reply download(String fileName, byte[] bytes) {
        return new Reply(200, "application/octet-stream", bytes)
                .with("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
    }

    public Reply with(String header, String value) {
        headers.put(header, value);
        return this;
    }

    Reply withCookies(List<String> more) {
        cookies.addAll(more);
        return this;
    }

    @Override
    public int status() {
        return status;
    }

    @Override
    public List<Map.Entry<String, String>> headers() {
        List<Map.Entry<String, String>> all = new ArrayList<>(headers.entrySet());
        cookies.forEach(cookie -> all.add(Map.entry("Set-Cookie", cookie)));
        return all;
    }

    @Override
    public byte[] body() {
        return body;
    }
}
