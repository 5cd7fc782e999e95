package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Guards;
import dev.waybill.Health;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.TenantContext;
import dev.waybill.Transaction;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.publish.CommitSignals;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.publish.StoredGuards;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.SequencerQueue;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.spi.HostedWaybill;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A node, from the moment that it can publish. */
public final class Node implements HostedWaybill {

    private enum Delivery {
        NOT_STARTED,
        RUNNING,
        STOPPED
    }

    private final Publisher publisher;
    private final EventTypes types;
    private final Tenancy tenancy;
    private final Guards guards;
    private final Operations operations;
    private final Inboxes inboxes;
    private final Transports transports;
    private final Jobs jobs;
    private final Duration drainTimeout;
    private volatile Delivery delivery = Delivery.NOT_STARTED;
    private volatile boolean closed;

    private Node(Settings settings) {
        int share = ConnectionPlan.share(settings);
        Connections foreground = Databases.connections(settings.dataSource());
        if (settings.manualDelivery() == null) {
            foreground.requireUnshared();
        }
        Messages messages = new Messages();
        Installation installation = Installation.prepare(settings, foreground, messages);
        Store store = installation.store();

        boolean messaging = store.sessions().carriesMessages();
        ConnectionPlan plan = ConnectionPlan.of(settings, share, messaging);
        SequencerQueue queue = new SequencerQueue(messaging);
        CommitSignals signals = settings.publishOnly() && !messaging ? CommitSignals.UNHEARD : queue;
        publisher = new Publisher(
                store.publishing(),
                installation.publishPipeline(),
                installation.outbox(),
                signals,
                foreground,
                installation.pipeline().home(),
                settings.transactionManager());
        tenancy = settings.tenancy();
        types = settings.types();
        guards = new StoredGuards(store.publishing(), tenancy);
        inboxes = new Inboxes(settings.inboxes(), installation.inboxContext(), foreground, queue::committed);
        transports = new Transports(settings);
        operations = new StoredOperations(store, foreground, queue::pollEverywhere, inboxes);
        jobs = new Jobs(settings, plan, installation, publisher, queue, messages, operations);
        drainTimeout = settings.drainTimeout();
        if (!installation.subscriptions().isEmpty()) {
            // Registering may have added lanes or pending events.
            queue.tellOthers();
        }
    }

    public static HostedWaybill prepare(Settings settings) {
        Node node = new Node(settings);
        if (settings.startPaused()) {
            node.operations.pauseAll();
        }
        return node;
    }

    @Override
    public synchronized void startDelivery() {
        if (delivery == Delivery.STOPPED) {
            throw new IllegalStateException("This Waybill node has stopped delivering. Build another.");
        }
        if (delivery == Delivery.NOT_STARTED) {
            delivery = Delivery.RUNNING;
            jobs.start();
            try {
                transports.startSources(
                        inbox -> inboxes.intake(inbox, jobs.forSources),
                        inbox -> inboxes.checkpoints(inbox, jobs.forSources));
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
                jobs.drain(drainTimeout);
            });
        }
    }

    @Override
    public boolean knowsEventClass(Class<?> candidate) {
        return types.knowsSupertypeOf(candidate);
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
        return publisher.inTransaction(required("query", query));
    }

    @Override
    public String publish(Object event) {
        return publishAll(Collections.singletonList(event)).get(0);
    }

    /** It works after the close too, since a container may destroy the code that publishes later than the node. */
    @Override
    public List<String> publishAll(Collection<?> events) {
        return publisher.current("publish").publishAll(events);
    }

    @Override
    public boolean publishIfNew(Object event) {
        return publisher.current("publish").publishIfNew(event);
    }

    @Override
    public boolean cancel(String id) {
        return publisher.current("cancel").cancel(id);
    }

    @Override
    public boolean cancel(String source, String id) {
        return publisher.current("cancel").cancel(source, id);
    }

    @Override
    public boolean reschedule(String id, Instant due) {
        return publisher.current("reschedule").reschedule(id, due);
    }

    @Override
    public boolean reschedule(String source, String id, Instant due) {
        return publisher.current("reschedule").reschedule(source, id, due);
    }

    @Override
    public String publish(Connection connection, Object event) {
        return publishAll(connection, Collections.singletonList(event)).get(0);
    }

    @Override
    public List<String> publishAll(Connection connection, Collection<?> events) {
        requireOpen();
        return publisher.publishOn(connection, events);
    }

    @Override
    public boolean publishIfNew(Connection connection, Object event) {
        requireOpen();
        return publisher.publishIfNewOn(connection, event);
    }

    @Override
    public boolean cancel(Connection connection, String id) {
        return publisher.cancel(connection, null, id);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) {
        return publisher.cancel(connection, required("source", source), id);
    }

    @Override
    public boolean reschedule(Connection connection, String id, Instant due) {
        return publisher.reschedule(connection, null, id, due);
    }

    @Override
    public boolean reschedule(Connection connection, String source, String id, Instant due) {
        return publisher.reschedule(connection, required("source", source), id, due);
    }

    @Override
    public Guards guards() {
        return guards;
    }

    @Override
    public TenantContext.Scope enterTenant(String tenant) {
        return tenancy.enter(Names.tenant(tenant));
    }

    @Override
    public Intake intake(String inbox) {
        return inboxes.intake(inbox);
    }

    @Override
    public Operations operations() {
        return operations;
    }

    @Override
    public Health health() {
        if (closed) {
            return new Health(List.of("This node is closed."));
        }
        if (delivery != Delivery.RUNNING) {
            return new Health(
                    List.of(delivery == Delivery.STOPPED ? "Delivery has stopped." : "Delivery has not started."));
        }
        List<String> problems = new ArrayList<>(jobs.problems());
        problems.addAll(transports.problems());
        return new Health(problems);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            stopDelivery();
            closed = true;
            inboxes.close();
            Uninterrupted.run(() -> {
                jobs.stop();
                transports.closeDestinations();
            });
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This Waybill node is closed. Close it after the code that publishes.");
        }
    }
}
