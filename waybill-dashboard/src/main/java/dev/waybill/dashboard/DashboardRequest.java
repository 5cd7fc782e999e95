package dev.waybill.dashboard;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request, as a server's adapter presents it to {@link Dashboard#handle}. */
public interface DashboardRequest {
    /** In capitals. */
    String method();

    /** Where the dashboard is mounted, such as {@code /ops/waybill}, without a final slash. At the root it is empty. */
    String mountPath();

    /** The rest of the path: empty, or from its slash on. */
    String path();

    /** The query as it came, still encoded. */
    @Nullable
    String query();

    /** A header's first value, whatever the case of its name. */
    @Nullable
    String header(String name);

    /** It is read once, and only for a POST. */
    InputStream body() throws IOException;

    /** The IP address of the other end of the connection. Never take it from a header. */
    String remoteAddress();

    /** Whether it came over TLS. */
    boolean secure();

    /** Whom the server has authenticated <em>and allowed in</em>. Changes are recorded under this name. */
    default @Nullable String user() {
        return null;
    }

    /** Whether this caller may only look. */
    default boolean readOnly() {
        return false;
    }

    /** Hidden fields that the server wants in every form, such as its own CSRF token. */
    default Map<String, String> formFields() {
        return Map.of();
    }
}
