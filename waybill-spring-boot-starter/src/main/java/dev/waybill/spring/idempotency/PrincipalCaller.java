package dev.waybill.spring.idempotency;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Anonymous requests get no name, since each could then read the others' responses. */
final class PrincipalCaller implements CallerResolver {

    private static final Logger log = LoggerFactory.getLogger(PrincipalCaller.class);

    private final AtomicBoolean warned = new AtomicBoolean();

    @Override
    public @Nullable String callerOf(HttpServletRequest request) {
        Principal principal = request.getUserPrincipal();
        if (principal == null && !warned.getAndSet(true)) {
            log.warn("A request to an @Idempotent method has no principal, and such requests get 403. Require a login"
                    + " for its path, or declare a CallerResolver bean.");
        }
        return principal == null ? null : principal.getName();
    }
}
