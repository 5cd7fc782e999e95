package dev.waybill.dashboard;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpHandler;
import dev.waybill.Operations;
import dev.waybill.dashboard.internal.Site;
import dev.waybill.dashboard.internal.access.Gate;
import dev.waybill.dashboard.internal.access.Hosts;
import dev.waybill.dashboard.internal.access.Password;
import dev.waybill.dashboard.internal.http.JdkHandler;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operator's pages and their JSON API, for any server to mount under any path. It is safe to share between
 * threads, starts none, and holds nothing that needs closing.
 *
 * <p>With a password, it admits only those who know it. Without one, it admits a {@linkplain DashboardRequest#user
 * user} whom the server has authenticated, and callers on this machine who use a loopback name.
 */
public final class Dashboard {
    private final Site site;

    private Dashboard(Site site) {
        this.site = site;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Answers a request, and blocks while it asks the database. A failure becomes an error page, not an exception. */
    public DashboardResponse handle(DashboardRequest request) {
        return site.answer(request);
    }

    /** For the JDK's own server: {@code server.createContext("/waybill", dashboard.httpHandler())}. */
    public HttpHandler httpHandler() {
        return new JdkHandler(this);
    }

    /** A dashboard's settings. Each call refuses a wrong value with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Set<String> hosts = new HashSet<>();
        private @Nullable Password password;
        private boolean readOnly;
        private String title = "";

        private Builder() {}

        /** Shows everything, and refuses every change. */
        public Builder readOnly() {
            readOnly = true;
            return this;
        }

        /**
         * Admits whoever knows this, from any address: people by a form, and programs as a bearer token. It has at
         * least 12 characters. Processes with the same password accept each other's sessions.
         */
        public Builder password(String password) {
            this.password = new Password(requireNonNull(password, "password"));
            return this;
        }

        /**
         * Adds a host name, without a port, under which the dashboard is reached. Once there is one, it answers to
         * no others but the loopback names.
         */
        public Builder host(String name) {
            hosts.add(Hosts.checked(requireNonNull(name, "name")));
            return this;
        }

        /** Shown on every page, to tell this installation from others. */
        public Builder title(String title) {
            this.title = requireNonNull(title, "title");
            return this;
        }

        public Dashboard build(Operations operations) {
            Gate gate = new Gate(new Hosts(hosts), password, readOnly);
            return new Dashboard(new Site(requireNonNull(operations, "operations"), gate, title));
        }
    }
}
