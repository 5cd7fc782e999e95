package dev.waybill.spring;

import dev.waybill.Endpoints;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Guards;
import dev.waybill.Health;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.RequestGuard;
import dev.waybill.SubjectKeys;
import dev.waybill.TenantContext;
import dev.waybill.TenantDatabases;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.spi.HostedWaybill;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import java.sql.Connection;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** The bean that applications inject. It can be had before the node exists, and what it hands out outlives a restart. */
final class LazyWaybill implements Waybill {

    private final NodeLifecycle lifecycle;

    LazyWaybill(NodeLifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    HostedWaybill node() {
        return lifecycle.node();
    }

    @Override
    public <X extends Exception> void inTransaction(Transaction.Work<X> work) throws X {
        lifecycle.node().inTransaction(work);
    }

    @Override
    public <R, X extends Exception> R fromTransaction(Transaction.Query<R, X> query) throws X {
        return lifecycle.node().fromTransaction(query);
    }

    @Override
    public String publish(Object event) {
        return lifecycle.node().publish(event);
    }

    @Override
    public List<String> publishAll(Collection<?> events) {
        return lifecycle.node().publishAll(events);
    }

    @Override
    public boolean publishIfNew(Object event) {
        return lifecycle.node().publishIfNew(event);
    }

    @Override
    public boolean cancel(String id) {
        return lifecycle.node().cancel(id);
    }

    @Override
    public boolean cancel(String source, String id) {
        return lifecycle.node().cancel(source, id);
    }

    @Override
    public boolean reschedule(String id, Instant due) {
        return lifecycle.node().reschedule(id, due);
    }

    @Override
    public boolean reschedule(String source, String id, Instant due) {
        return lifecycle.node().reschedule(source, id, due);
    }

    @Override
    public String publish(Connection connection, Object event) {
        return lifecycle.node().publish(connection, event);
    }

    @Override
    public List<String> publishAll(Connection connection, Collection<?> events) {
        return lifecycle.node().publishAll(connection, events);
    }

    @Override
    public boolean publishIfNew(Connection connection, Object event) {
        return lifecycle.node().publishIfNew(connection, event);
    }

    @Override
    public boolean cancel(Connection connection, String id) {
        return lifecycle.node().cancel(connection, id);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) {
        return lifecycle.node().cancel(connection, source, id);
    }

    @Override
    public boolean reschedule(Connection connection, String id, Instant due) {
        return lifecycle.node().reschedule(connection, id, due);
    }

    @Override
    public boolean reschedule(Connection connection, String source, String id, Instant due) {
        return lifecycle.node().reschedule(connection, source, id, due);
    }

    /** They use nothing that closes with their node. */
    @Override
    public Guards guards() {
        return lifecycle.node().guards();
    }

    @Override
    public RequestGuard requestGuard() {
        return new RequestGuard() {
            @Override
            public <X extends Exception> GuardedResponse handle(
                    GuardedRequest request, Transaction.Query<GuardedResponse, X> work) throws X {
                return lifecycle.node().requestGuard().handle(request, work);
            }

            @Override
            public int maxResponseBytes() {
                return lifecycle.node().requestGuard().maxResponseBytes();
            }
        };
    }

    @Override
    public TenantContext.Scope enterTenant(String tenant) {
        HostedWaybill node = lifecycle.node();
        TransactionTracker.beforeTenantChanges();
        TenantContext.Scope scope = node.enterTenant(tenant);
        return () -> {
            try (scope) {
                TransactionTracker.beforeTenantChanges();
            }
        };
    }

    @Override
    public TenantDatabases tenantDatabases() {
        return lifecycle.tenantDatabases();
    }

    @Override
    public Intake intake(String inbox) {
        // Refuses an unknown name now.
        lifecycle.node().intake(inbox);
        return messages -> lifecycle.node().intake(inbox).accept(messages);
    }

    @Override
    public Endpoints endpoints() {
        return CurrentNode.offering(Endpoints.class, () -> lifecycle.node().endpoints());
    }

    @Override
    public SubjectKeys subjectKeys() {
        return CurrentNode.offering(SubjectKeys.class, () -> lifecycle.node().subjectKeys());
    }

    @Override
    public Operations operations() {
        return CurrentNode.offering(Operations.class, () -> lifecycle.node().operations());
    }

    @Override
    public Health health() {
        return lifecycle.node().health();
    }

    @Override
    public boolean ready() {
        return lifecycle.node().ready();
    }

    @Override
    public void close() {
        lifecycle.close();
    }
}
