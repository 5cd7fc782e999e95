package dev.waybill.internal.subscription;

import dev.waybill.BatchHandler;
import dev.waybill.internal.check.TypePattern;

/**
 * The code that a listener runs for some event types.
 *
 * @param batch whether the handler should get many events in one call
 */
public record Route<T>(TypePattern pattern, Class<T> payloadClass, BatchHandler<T> handler, boolean batch)
        implements Routes.Matching {

    /** Whether events of both go in one batch, as those of a sealed class's members do. */
    public boolean sharesBatchWith(Route<?> other) {
        return batch && handler.equals(other.handler) && payloadClass == other.payloadClass;
    }
}
