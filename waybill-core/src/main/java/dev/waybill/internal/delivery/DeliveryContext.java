package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.publishing.Publisher;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.PayloadCodec;

/**
 * What all the lanes of a node share.
 *
 * @param pendingChanged called after a turn that changed the pending table
 */
public record DeliveryContext(
        Store store, Connections connections, Publisher publisher, PayloadCodec codec, Runnable pendingChanged) {}
