package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Guards;
import dev.waybill.Health;
import dev.waybill.Operations;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.internal.delivery.DeliveryContext;
import dev.waybill.internal.delivery.Workers;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.publishing.Publisher;
import dev.waybill.internal.publishing.StoredGuards;
import dev.waybill.internal.sequencing.Agenda;
import dev.waybill.internal.sequencing.Announcer;
import dev.waybill.internal.sequencing.Messages;
import dev.waybill.internal.sequencing.Pump;
import dev.waybill.internal.sequencing.Role;
import dev.waybill.internal.sequencing.Sequencer;
import dev.waybill.internal.sequencing.WakeUpListener;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.Subscription;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node. */
public final class Node implements Waybill {

    private static final Logger log = LoggerFactory.getLogger(Node.class);

    private final Publisher publisher;
    private final Guards guards;
    private final Operations operations;
    private final Workers workers;
    private final Pump pump;
    private final @Nullable WakeUpListener wakeUps;
    private final Duration drainTimeout;
    private volatile boolean closed;

    private Node(Settings settings) {
        ConnectionPlan plan = ConnectionPlan.of(settings);
        Connections foreground = Connections.unlimited(settings.dataSource());
        Connections background = Connections.atMost(plan.shared(), settings.dataSource());
        Messages messages = new Messages();
        Installation installation = Installation.prepare(settings, foreground, messages);
        Store store = installation.store();
        Map<Integer, Subscription> served = settings.publishOnly() ? Map.of() : installation.subscriptions();

        Agenda agenda = new Agenda();
        publisher = new Publisher(store.publishing(), installation.encoder(), agenda, foreground);
        guards = new StoredGuards(store.publishing());
        operations = new StoredOperations(store, foreground, agenda::surveyEverywhere);
        workers = new Workers(
                new DeliveryContext(store, background, publisher, settings.codec(), agenda::tellOthers),
                served,
                plan.workers());
        Role role = settings.publishOnly()
                ? new Announcer(store.log(), agenda, messages)
                : new Sequencer(store.log(), agenda, messages, workers.lanes(), settings.pollInterval());
        pump = new Pump(store.log(), background, messages, role);
        drainTimeout = settings.drainTimeout();

        Connections lasting =
                Connections.unlimited(Objects.requireNonNullElse(settings.wakeUpDataSource(), settings.dataSource()));
        wakeUps = served.isEmpty() || !plan.listens()
                ? null
                : new WakeUpListener(store.sessions(), lasting, background, agenda, messages);
        if (!served.isEmpty() && !plan.listens()) {
            log.warn("Events from other nodes will be found by polling only, because Waybill may hold fewer than 3"
                    + " connections. Enlarge the pool or maxConnections, or give a wakeUpDataSource.");
        }
        if (!installation.subscriptions().isEmpty()) {
            // Registering may have added lanes or pending events.
            agenda.tellOthers();
        }
    }

    public static Waybill start(Settings settings) {
        Node node = new Node(settings);
        node.workers.start();
        node.pump.start();
        if (node.wakeUps != null) {
            node.wakeUps.start();
        }
        return node;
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
    public String publish(Connection connection, Object event) {
        return publishAll(connection, Collections.singletonList(event)).get(0);
    }

    @Override
    public List<String> publishAll(Connection connection, Collection<?> events) {
        requireOpen();
        return publisher.publishOn(connection, events);
    }

    @Override
    public Guards guards() {
        return guards;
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
        List<String> problems = new ArrayList<>(pump.problem().stream().toList());
        problems.addAll(workers.problems());
        return new Health(problems);
    }

    /** The pump stops last, so that it can announce what the draining listeners published. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        workers.stop(drainTimeout);
        closed = true;
        if (wakeUps != null) {
            wakeUps.stop();
        }
        pump.stop();
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This Waybill node is closed. Close it after the code that publishes.");
        }
    }
}
