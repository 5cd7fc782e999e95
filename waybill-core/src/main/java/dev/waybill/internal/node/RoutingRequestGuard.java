package dev.waybill.internal.node;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.RequestGuard;
import dev.waybill.Transaction;
import java.util.function.Supplier;

/** Passes each call to the guard of the database in which this thread's tenant is. */
record RoutingRequestGuard(Supplier<RequestGuard> current) implements RequestGuard {

    @Override
    public <X extends Exception> GuardedResponse handle(
            GuardedRequest request, Transaction.Query<GuardedResponse, X> work) throws X {
        return current.get().handle(request, work);
    }

    @Override
    public int maxResponseBytes() {
        return current.get().maxResponseBytes();
    }
}
