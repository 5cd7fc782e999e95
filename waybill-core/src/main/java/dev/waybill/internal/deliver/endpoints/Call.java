package dev.waybill.internal.deliver.endpoints;

import dev.waybill.internal.store.DeliveryStore;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.spi.EndpointTransport;
import java.time.Duration;
import java.time.Instant;

/**
 * An attempt at a delivery, with how its endpoint stood when a turn chose it.
 *
 * @param chosenAt by the database's clock
 */
record Call(DeliveryStore.Head delivery, EndpointRow endpoint, Instant chosenAt, int failures, boolean failing) {

    /** Whose word an answer is. */
    enum Source {
        ENDPOINT,
        /** This node could not make the request. */
        NODE,
        /** There is no event to send any more. */
        PRUNED
    }

    /** How a call has ended. */
    record Result(Call call, Source source, EndpointTransport.Answer answer, Duration took) {}
}
