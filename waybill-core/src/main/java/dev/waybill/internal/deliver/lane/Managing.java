package dev.waybill.internal.deliver.lane;

import dev.waybill.spi.TransactionManager;

/** The application's transaction manager, and what this node has learnt about it. */
final class Managing {

    final TransactionManager manager;

    /** Whether a connection has been seen to stay the transaction's after a commit. Hibernate can be set either way. */
    volatile boolean keepsConnections;

    Managing(TransactionManager manager) {
        this.manager = manager;
    }
}
