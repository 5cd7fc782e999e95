package dev.waybill.spring.idempotency;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** A bean that says whose key a request to an {@link Idempotent} method has. Without one, it is the principal's name. */
@FunctionalInterface
public interface CallerResolver {

    /**
     * A name that authentication has proved, and that stays the same across retries. All who share it can read each other's
     * stored responses. Null refuses the request with 403.
     */
    @Nullable
    String callerOf(HttpServletRequest request);
}
