package dev.waybill.dashboard.internal.views;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import java.util.List;

/** An endpoint and its deliveries, newest first. */
public record EndpointDetail(Endpoint endpoint, List<EndpointDelivery> deliveries, long next) {
    public static EndpointDetail read(Visit visit) {
        Endpoint endpoint = visit.endpoint();
        long before = visit.params().number("after").orElse(Long.MAX_VALUE);
        Paged<EndpointDelivery> page = Paged.read(
                visit,
                limit -> visit.operations().endpoints().deliveries(endpoint.id(), before, limit),
                delivery -> delivery.event().position());
        return new EndpointDetail(endpoint, page.items(), page.next());
    }
}
