package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Endpoints;
import dev.waybill.Guards;
import dev.waybill.Health;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.RequestGuard;
import dev.waybill.SubjectKeys;
import dev.waybill.TenantContext;
import dev.waybill.TenantDatabases;
import dev.waybill.Transaction;
import dev.waybill.internal.background.OwnThreads;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.endpoints.StoredEndpoints;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.publish.StoredGuards;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.internal.subjects.StoredSubjectKeys;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.spi.HostedWaybill;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A node, from the moment that it can publish. Each call goes to its own database, or to that of the call's tenant. */
public final class Node implements HostedWaybill {

    private enum Delivery {
        NOT_STARTED,
        RUNNING,
        STOPPED
    }

    private final ServedDatabase own;
    private final ServedTenants tenants;
    private final EventTypes types;
    private final Tenancy tenancy;
    private final Guards guards;
    private final Operations operations;
    private final Transports transports;
    private final Duration drainTimeout;
    private final boolean hasKeyring;
    private volatile Delivery delivery = Delivery.NOT_STARTED;
    private volatile boolean closed;

    private Node(Settings settings) {
        Allowances allowances = new Allowances();
        tenancy = settings.tenancy();
        types = settings.types();
        drainTimeout = settings.drainTimeout();
        hasKeyring = settings.rules() != null && settings.rules().sealer().isPresent();
        transports = new Transports(settings);
        own = new ServedDatabase(settings, new OwnThreads(), allowances, identity -> {});
        tenants = new ServedTenants(settings, allowances, own);
        guards = new StoredGuards(() -> current().publishing, tenancy);
        operations = own.operations.beside(tenants);
    }

    public static HostedWaybill prepare(Settings settings) {
        if (settings.manualDelivery() != null) {
            settings.manualDelivery().attach(settings.schedules());
        }
        return settings.manualDelivery() instanceof ManualDelivery.InMemory test
                ? new MemoryNode(settings, test)
                : new Node(settings);
    }

    @Override
    public synchronized void startDelivery() {
        if (delivery == Delivery.STOPPED) {
            throw new IllegalStateException("This Waybill node has stopped delivering. Build another.");
        }
        if (delivery == Delivery.NOT_STARTED) {
            delivery = Delivery.RUNNING;
            own.jobs.start();
            tenants.startDelivery();
            try {
                transports.startSources(
                        inbox -> own.inboxes.intake(inbox, tenants, own.jobs.forSources),
                        inbox -> own.inboxes.checkpoints(inbox, own.jobs.forSources));
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }
    }

    @Override
    public synchronized void stopDelivery() {
        if (delivery != Delivery.STOPPED) {
            delivery = Delivery.STOPPED;
            Uninterrupted.run(() -> {
                transports.closeSources();
                CompletableFuture<Void> others = tenants.drain(drainTimeout);
                own.jobs.drain(drainTimeout);
                others.join();
            });
        }
    }

    @Override
    public boolean knowsEventClass(Class<?> candidate) {
        return types.knowsSupertypeOf(candidate);
    }

    @Override
    public TenantContext tenantContext() {
        return tenancy.context();
    }

    @Override
    public <X extends Exception> void inTransaction(Transaction.Work<X> work) throws X {
        required("work", work);
        fromTransaction(tx -> {
            work.run(tx);
            return true;
        });
    }

    @Override
    public <R, X extends Exception> R fromTransaction(Transaction.Query<R, X> query) throws X {
        requireOpen();
        return current().publisher.inTransaction(required("query", query));
    }

    @Override
    public String publish(Object event) {
        return publishAll(Collections.singletonList(event)).get(0);
    }

    /** It works after the close too, since a container may destroy the code that publishes later than the node. */
    @Override
    public List<String> publishAll(Collection<?> events) {
        return databaseOf(events).publisher.current("publish").publishAll(events);
    }

    @Override
    public boolean publishIfNew(Object event) {
        return databaseOf(Collections.singletonList(event))
                .publisher
                .current("publish")
                .publishIfNew(event);
    }

    @Override
    public boolean cancel(String id) {
        return current().publisher.current("cancel").cancel(id);
    }

    @Override
    public boolean cancel(String source, String id) {
        return current().publisher.current("cancel").cancel(source, id);
    }

    @Override
    public boolean reschedule(String id, Instant due) {
        return current().publisher.current("reschedule").reschedule(id, due);
    }

    @Override
    public boolean reschedule(String source, String id, Instant due) {
        return current().publisher.current("reschedule").reschedule(source, id, due);
    }

    @Override
    public String publish(Connection connection, Object event) {
        return publishAll(connection, Collections.singletonList(event)).get(0);
    }

    @Override
    public List<String> publishAll(Connection connection, Collection<?> events) {
        requireOpen();
        return databaseOf(events).publisher.publishOn(connection, events);
    }

    @Override
    public boolean publishIfNew(Connection connection, Object event) {
        requireOpen();
        return databaseOf(Collections.singletonList(event)).publisher.publishIfNewOn(connection, event);
    }

    @Override
    public boolean cancel(Connection connection, String id) {
        return current().publisher.cancel(connection, null, id);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) {
        return current().publisher.cancel(connection, required("source", source), id);
    }

    @Override
    public boolean reschedule(Connection connection, String id, Instant due) {
        return current().publisher.reschedule(connection, null, id, due);
    }

    @Override
    public boolean reschedule(Connection connection, String source, String id, Instant due) {
        return current().publisher.reschedule(connection, required("source", source), id, due);
    }

    @Override
    public Guards guards() {
        return guards;
    }

    @Override
    public RequestGuard requestGuard() {
        return new RoutingRequestGuard(() -> {
            requireOpen();
            return current().requests;
        });
    }

    @Override
    public TenantContext.Scope enterTenant(String tenant) {
        return tenancy.enter(Names.tenant(tenant));
    }

    @Override
    public Intake intake(String inbox) {
        return own.inboxes.intake(inbox, tenants);
    }

    @Override
    public Endpoints endpoints() {
        return new StoredEndpoints(
                whose -> databaseOf(TenantMark.of(whose.tenant())).endpoints,
                () -> TenantFilter.of(tenancy.current().name()),
                false,
                null,
                null);
    }

    @Override
    public boolean hasKeyring() {
        return hasKeyring;
    }

    @Override
    public SubjectKeys subjectKeys() {
        return new StoredSubjectKeys(
                connection -> current().keys(connection),
                () -> tenancy.current().name(),
                null);
    }

    @Override
    public TenantDatabases tenantDatabases() {
        return tenants;
    }

    @Override
    public Operations operations() {
        return operations;
    }

    @Override
    public Health health() {
        return health(tenants.problems());
    }

    @Override
    public boolean ready() {
        return health(List.of()).healthy();
    }

    private Health health(List<String> ofTenants) {
        if (closed) {
            return new Health(List.of("This node is closed."));
        }
        if (delivery != Delivery.RUNNING) {
            return new Health(
                    List.of(delivery == Delivery.STOPPED ? "Delivery has stopped." : "Delivery has not started."));
        }
        List<String> problems = new ArrayList<>(own.jobs.problems());
        problems.addAll(ofTenants);
        problems.addAll(transports.problems());
        return new Health(problems);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            stopDelivery();
            closed = true;
            Uninterrupted.run(() -> {
                own.close();
                tenants.close();
                transports.closeDestinations();
            });
        }
    }

    private ServedDatabase current() {
        return tenants.isEmpty() ? own : databaseOf(tenancy.current());
    }

    /** That of the first event. It refuses any others that belong elsewhere. */
    private ServedDatabase databaseOf(Collection<?> events) {
        return !tenants.isEmpty()
                        && !required("collection of events", events).isEmpty()
                        && events.iterator().next() instanceof NewEvent first
                ? databaseOf(tenancy.of(first))
                : current();
    }

    private ServedDatabase databaseOf(TenantMark mark) {
        return Objects.requireNonNullElse(tenants.find(mark.tenant()), own);
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This Waybill node is closed. Close it after the code that publishes.");
        }
    }
}
