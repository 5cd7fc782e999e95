package dev.waybill.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.dashboard.DashboardRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One request's cookies, and the changes to them. They have no Path, so the browser keeps them to the folder of the
 * page that set them, which is where the dashboard is mounted.
 */
public final class Cookies {
    private static final String PREFIX = "waybill_";

    private final Map<String, String> received = new HashMap<>();
    private final List<String> changes = new ArrayList<>();
    private final String attributes;

    public Cookies(DashboardRequest request) {
        this(
                Objects.requireNonNullElse(request.header("Cookie"), ""),
                request.secure() || "https".equalsIgnoreCase(request.header("X-Forwarded-Proto")));
    }

    public Cookies(String header, boolean secure) {
        for (String pair : header.split(";", -1)) {
            String[] parts = pair.strip().split("=", 2);
            if (parts.length == 2) {
                received.putIfAbsent(parts[0], parts[1]);
            }
        }
        // Lax, so that a link in an alert opens signed in.
        attributes = "; HttpOnly; SameSite=Lax" + (secure ? "; Secure" : "");
    }

    /** One that the page's script has set. */
    public String plain(String name) {
        return received.getOrDefault(PREFIX + name, "");
    }

    public Optional<String> get(String name) {
        try {
            return Optional.of(new String(Base64.getUrlDecoder().decode(plain(name)), UTF_8))
                    .filter(value -> !value.isEmpty());
        } catch (IllegalArgumentException notOurs) {
            return Optional.empty();
        }
    }

    public void set(String name, String value) {
        String encoded = Base64.getUrlEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8));
        received.put(PREFIX + name, encoded);
        changes.add(PREFIX + name + "=" + encoded + attributes);
    }

    public void remove(String name) {
        if (received.remove(PREFIX + name) != null) {
            changes.add(PREFIX + name + "=; Max-Age=0" + attributes);
        }
    }

    public Reply addTo(Reply reply) {
        return reply.withCookies(changes);
    }
}
