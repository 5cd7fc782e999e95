package dev.waybill.dashboard.internal.views;

import dev.waybill.Endpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Customers' endpoints.
 *
 * @param next the id that the next page begins after, or null
 */
public record EndpointList(
        List<Endpoint> endpoints, @Nullable String next) {
    public static EndpointList read(Visit visit) {
        int limit = visit.params().limit();
        List<Endpoint> found =
                visit.operations().endpoints().list(visit.params().text("after").orElse(null), limit + 1);
        return found.size() <= limit
                ? new EndpointList(found, null)
                : new EndpointList(found.subList(0, limit), found.get(limit - 1).id());
    }
}
