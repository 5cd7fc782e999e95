package dev.waybill.internal.operations;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.TenantBacklogs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** What would be untrue if it left out the tenants' own databases: the status, and a pause. */
record EveryDatabase(OtherDatabases others, String actor) {

    Status addTo(Status own) {
        Map<String, CompletableFuture<Status>> statuses = others.statuses();
        if (statuses.isEmpty()) {
            return own;
        }
        TenantBacklogs backlogs = new TenantBacklogs();
        own.tenants().forEach(tenant -> add(backlogs, tenant.name(), tenant.backlog(), tenant.failed()));
        Map<String, List<String>> problems = new TreeMap<>();
        long deadline = System.nanoTime() + OtherDatabases.PATIENCE.toNanos();
        statuses.forEach((tenant, reading) -> {
            try {
                Status status = reading.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                status.subscriptions().forEach(each -> add(backlogs, tenant, each.backlog(), each.failed()));
                problems.put(tenant, status.health().problems());
            } catch (ExecutionException e) {
                problems.put(tenant, List.of(ErrorText.brief(Objects.requireNonNullElse(e.getCause(), e))));
            } catch (TimeoutException e) {
                problems.put(tenant, List.of("Its database has not answered yet."));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new WaybillException("Interrupted while reading the status.", e);
            }
        });
        problems.values().removeIf(List::isEmpty);
        return new Reports.Overview(
                own.now(),
                own.subscriptions(),
                own.schedules(),
                own.setAside(),
                own.head(),
                own.prunedUntil(),
                own.logRetention(),
                own.claimRetention(),
                own.tableBytes(),
                backlogs.largest(),
                Collections.unmodifiableMap(problems));
    }

    /** One that fails does not keep it from the others. */
    void change(Consumer<Operations> change) {
        List<String> failed = new ArrayList<>();
        RuntimeException first = null;
        for (String tenant : others.tenants()) {
            try {
                change.accept(others.operationsOf(tenant).as(actor));
                others.followPauses(tenant);
            } catch (RuntimeException e) {
                failed.add(tenant);
                first = Objects.requireNonNullElse(first, e);
            }
        }
        if (first != null) {
            throw new WaybillException(
                    "That is done everywhere but in the databases of the tenants " + failed
                            + ", which follow when they answer: " + first.getMessage(),
                    first);
        }
    }

    private static void add(TenantBacklogs backlogs, String tenant, long backlog, long failed) {
        if (backlog + failed > 0) {
            backlogs.add(tenant, (double) backlog, false);
            backlogs.add(tenant, (double) failed, true);
        }
    }
}
