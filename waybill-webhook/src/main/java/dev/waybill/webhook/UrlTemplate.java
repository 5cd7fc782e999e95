package dev.waybill.webhook;

import dev.waybill.Event;
import dev.waybill.spi.NameTemplate;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL with placeholders in its path and query. Only its origin is ever shown, since the rest may hold a token. */
final class UrlTemplate {

    private static final Pattern URL = Pattern.compile("(?is)(https?)://(?:([^/?#]*)@)?([^/?#@]+)([/?][^#]*)?");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]*}");
    private static final Pattern DOT_SEGMENT = Pattern.compile("/\\.\\.?(/|$)");

    private final URI origin;
    private final @Nullable String userInfo;
    private final List<String> literals = new ArrayList<>();
    private final List<NameTemplate> placeholders = new ArrayList<>();

    UrlTemplate(String text) {
        Matcher url = URL.matcher(text.strip());
        if (!url.matches()) {
            throw malformed("must begin with https:// or http:// and a host, and have no # part");
        }
        userInfo = url.group(2);
        if (url.group(3).contains("{") || (userInfo != null && userInfo.contains("{"))) {
            throw malformed("has a placeholder before its path. An event must not choose the host or the port");
        }
        origin = parse(url.group(1).toLowerCase(Locale.ROOT) + "://" + url.group(3));
        if (origin.getHost() == null || origin.getPort() == 0 || origin.getPort() > 65_535) {
            throw malformed("has a malformed host or port");
        }
        String rest = url.group(4) == null ? "" : url.group(4);
        Matcher placeholder = PLACEHOLDER.matcher(rest);
        int at = 0;
        while (placeholder.find()) {
            literals.add(rest.substring(at, placeholder.start()));
            placeholders.add(NameTemplate.parse(placeholder.group()));
            at = placeholder.end();
        }
        literals.add(rest.substring(at));
        if (hasDotSegment(parse(origin + String.join("x", literals)))) {
            throw malformed("has . or .. in its path");
        }
        if (userInfo != null && userInfo.matches("(?s).*%(?!\\p{XDigit}{2}).*")) {
            throw malformed("has a bare % in its user or password. Write it as %25");
        }
    }

    URI origin() {
        return origin;
    }

    /** The user and password, as HTTP's basic scheme joins them. */
    @Nullable
    String credentials() {
        return userInfo == null ? null : credentialsIn(userInfo);
    }

    static String credentialsIn(String userInfo) {
        return Percent.decode(userInfo) + (userInfo.contains(":") ? "" : ":");
    }

    /** The fixed text of the path and the query. */
    List<String> literals() {
        return literals;
    }

    /** Throws {@link IllegalArgumentException} if the event lacks a value, or would leave the template's path. */
    URI render(Event<?> event) {
        StringBuilder text = new StringBuilder(origin.toString()).append(literals.get(0));
        for (int i = 0; i < placeholders.size(); i++) {
            String value = placeholders.get(i).render(event, Percent::strict);
            if (value.isEmpty() && text.indexOf("?") < 0) {
                throw new IllegalArgumentException("An empty value of this event would change the URL's path.");
            }
            text.append(value).append(literals.get(i + 1));
        }
        URI url = parse(text.toString());
        // Encoding would not help, because servers decode dots before they resolve them.
        if (hasDotSegment(url)) {
            throw new IllegalArgumentException("A value of this event would put . or .. in the URL's path.");
        }
        return url;
    }

    private static boolean hasDotSegment(URI url) {
        return DOT_SEGMENT.matcher(url.getPath()).find();
    }

    private static URI parse(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException quotesTheUrl) {
            throw malformed("is malformed: " + quotesTheUrl.getReason().toLowerCase(Locale.ROOT));
        }
    }

    private static IllegalArgumentException malformed(String how) {
        return new IllegalArgumentException("The webhook's URL " + how + ".");
    }
}
