package dev.waybill.internal.publish;

import dev.waybill.spi.ManagedTransaction;

/** What a node enlists in a manager's transaction, and finds there again when that thread publishes. */
public interface Member extends ManagedTransaction.Participant {

    HoldingTransaction transaction();
}
