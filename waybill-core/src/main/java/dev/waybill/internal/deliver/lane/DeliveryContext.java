package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.TransactionManager;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What lanes need of their node.
 *
 * @param pendingChanged called after a run that changed the pending table
 * @param pollEverywhere called when lanes have split or merged, or retries have fallen due in other lanes
 * @param fannedOut called with a relay's id when it has committed deliveries for its endpoints
 */
public record DeliveryContext(
        Store store,
        Connections connections,
        Publisher publisher,
        DeliveryPipeline pipeline,
        @Nullable TransactionManager transactionManager,
        Runnable pendingChanged,
        Runnable pollEverywhere,
        IntConsumer fannedOut) {}
