package dev.waybill.internal.operations;

import dev.waybill.Status;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The tenants' own databases, as the operations of a node's own database reach them. */
public interface OtherDatabases {

    /** How long the status waits for theirs. */
    Duration PATIENCE = Duration.ofSeconds(5);

    Set<String> tenants();

    boolean has(String tenant);

    StoredOperations operationsOf(String tenant);

    /** Has the tenant's database take note of the pauses that the node's own has now. */
    void followPauses(String tenant);

    /** By tenant. Each may be some seconds old. */
    Map<String, CompletableFuture<Status>> statuses();
}
