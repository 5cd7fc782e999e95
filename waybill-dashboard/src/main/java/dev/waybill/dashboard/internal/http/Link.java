package dev.waybill.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * An address relative to the dashboard's root. All pages lie directly in the root, and names and keys go in the query,
 * so one link holds on every page, under any mount, and through servers that refuse an encoded slash.
 */
public record Link(String href) {
    public static Link to(String page) {
        return new Link(page.isEmpty() ? "./" : page);
    }

    /** An empty value is left out. */
    public Link with(String name, Object value) {
        String text = value.toString();
        return text.isEmpty()
                ? this
                : new Link(href + (href.contains("?") ? '&' : '?') + name + '=' + URLEncoder.encode(text, UTF_8));
    }

    /** The same place within a tenant, unless it names one already or lies on the same page. Null or empty is none. */
    public Link inTenant(@Nullable String tenant) {
        boolean settled = href.startsWith("#") || href.contains("?tenant=") || href.contains("&tenant=");
        return tenant == null || settled ? this : with(Params.TENANT, tenant);
    }
}
