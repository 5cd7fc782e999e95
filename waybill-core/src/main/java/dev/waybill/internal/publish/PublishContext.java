package dev.waybill.internal.publish;

import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.store.PublishStore;

/** What all of one node's transactions publish with. */
record PublishContext(
        PublishPipeline pipeline, Outbox outbox, Schedule schedule, PublishStore store, CommitSignals signals) {}
