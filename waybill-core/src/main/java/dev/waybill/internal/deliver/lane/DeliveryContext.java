package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.TransactionManager;
import org.jspecify.annotations.Nullable;

/**
 * What all the lanes of a node share.
 *
 * @param pendingChanged called after a turn that changed the pending table
 */
public record DeliveryContext(
        Store store,
        Connections connections,
        Publisher publisher,
        DeliveryPipeline pipeline,
        @Nullable TransactionManager transactionManager,
        Runnable pendingChanged) {}
