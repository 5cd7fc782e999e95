package dev.waybill.dashboard.internal;

import dev.waybill.WaybillException;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.dashboard.internal.http.Refusal;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what went wrong into a status and words. */
final class Mishaps {
    private static final Logger log = LoggerFactory.getLogger(Dashboard.class);

    private Mishaps() {}

    static Refusal explain(RuntimeException e) {
        String message = Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
        if (e instanceof Refusal refusal) {
            return refusal;
        }
        if (e instanceof IllegalArgumentException) {
            return Refusal.bad(message);
        }
        if (e instanceof IllegalStateException) {
            return new Refusal(409, "That cannot be done now", message);
        }
        if (e instanceof WaybillException) {
            return new Refusal(503, "The database did not answer", message);
        }
        log.error("The dashboard could not answer a request.", e);
        return new Refusal(500, "The dashboard failed", "This is a fault in Waybill. The server's log has the cause.");
    }
}
