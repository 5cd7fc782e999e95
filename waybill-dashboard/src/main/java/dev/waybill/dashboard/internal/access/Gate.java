package dev.waybill.dashboard.internal.access;

import dev.waybill.dashboard.DashboardRequest;
import dev.waybill.dashboard.internal.http.Cookies;
import dev.waybill.dashboard.internal.http.Refusal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides who comes in: whoever has the password; without one, the server's user or a caller on this machine. */
public record Gate(Hosts hosts, @Nullable Password password, boolean readOnly) {
    /**
     * Empty if the caller has yet to sign in.
     *
     * @throws Refusal if signing in could not help
     */
    public Optional<Visitor> admit(DashboardRequest request, Cookies cookies) {
        boolean onlyLooks = readOnly || request.readOnly();
        String user = request.user();
        if (user == null && password == null) {
            requireLocal(request);
            // Another site can point its name at 127.0.0.1, and its scripts then count as this origin's.
            requireKnownHost(request);
            return Optional.of(new Visitor(null, onlyLooks, false));
        }
        if (!hosts.named().isEmpty()) {
            requireKnownHost(request);
        }
        if (password == null) {
            return Optional.of(new Visitor(user, onlyLooks, false));
        }
        Optional<Visitor> signedIn =
                password.inSession(cookies).map(name -> new Visitor(user == null ? name : user, onlyLooks, true));
        // With a user, the Authorization header is the server's.
        return signedIn.isPresent() || user != null
                ? signedIn
                : password.inHeader(request).map(name -> new Visitor(name, onlyLooks, false));
    }

    private static void requireLocal(DashboardRequest request) {
        boolean proxied = Stream.of("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")
                .anyMatch(header -> request.header(header) != null);
        if (proxied || !Hosts.isLoopback(request.remoteAddress())) {
            throw new Refusal(
                    403,
                    "Only this machine may look",
                    "The dashboard has no password and nobody is signed in, so it answers only on the loopback address,"
                            + " and not through a proxy. Give it a password, or put it behind the application's login.");
        }
    }

    private void requireKnownHost(DashboardRequest request) {
        if (!hosts.knows(request.header("Host"))) {
            throw new Refusal(
                    403,
                    "This is not the dashboard's name",
                    "Open it as localhost, or add the name that you used to its hosts.");
        }
    }
}
