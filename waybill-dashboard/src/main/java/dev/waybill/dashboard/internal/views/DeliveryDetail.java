package dev.waybill.dashboard.internal.views;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import java.util.List;

/** The latest attempts of one delivery, newest first. */
public record DeliveryDetail(Endpoint endpoint, EndpointDelivery delivery, List<EndpointDelivery.Attempt> attempts) {
    public static DeliveryDetail read(Visit visit) {
        Endpoint endpoint = visit.endpoint();
        long delivery = visit.params().requiredNumber("delivery");
        return new DeliveryDetail(
                endpoint,
                visit.operations().endpoints().delivery(endpoint.id(), delivery),
                visit.operations().endpoints().attempts(endpoint.id(), delivery, 200));
    }
}
