package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.publishing.Publisher;
import dev.waybill.internal.sealing.Reception;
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
        Reception reception,
        @Nullable TransactionManager transactionManager,
        Runnable pendingChanged) {}
