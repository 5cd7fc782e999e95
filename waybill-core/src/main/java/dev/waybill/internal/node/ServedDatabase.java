package dev.waybill.internal.node;

import dev.waybill.internal.background.Threading;
import dev.waybill.internal.endpoints.StoredEndpoints;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.operations.TenantDatabaseWork;
import dev.waybill.internal.publish.CommitSignals;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.publish.StoredRequests;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.SequencerQueue;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.tenancy.HomeCheck;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a node has for one database: its own, or a tenant's. It can publish there once it is made. */
final class ServedDatabase {

    final Publisher publisher;
    final PublishStore publishing;
    final StoredRequests requests;
    final Inboxes inboxes;
    final StoredOperations operations;
    final TenantDatabaseWork tenantWork;
    final StoredEndpoints.Home endpoints;
    final Jobs jobs;
    private final DeliveryPipeline pipeline;

    /** What tells it from the node's other databases. */
    final String identity;

    /** The last argument gets its identity, and may refuse it. */
    ServedDatabase(Settings settings, Threading threading, Allowances allowances, Consumer<String> claim) {
        int share = ConnectionPlan.share(settings);
        Connections asCaller = Databases.connections(settings.dataSource(), settings);
        // A data source that routes by the thread's tenant must lead here, whoever calls.
        Connections foreground =
                asCaller.borrowingWithin(() -> settings.tenancy().enter((String) null));
        if (settings.manualDelivery() == null) {
            foreground.requireUnshared();
        }
        JtaCheck.run(settings);
        Messages messages = new Messages();
        Installation installation = Installation.prepare(settings, foreground, messages, threading);
        pipeline = installation.pipeline();
        Store store = installation.store();
        boolean messaging = store.sessions().carriesMessages() && !settings.isTenants();
        ConnectionPlan plan = ConnectionPlan.of(settings, share, messaging);
        SequencerQueue queue = new SequencerQueue(messaging);
        CommitSignals signals = settings.publishOnly() && !messaging ? CommitSignals.UNHEARD : queue;
        publishing = store.publishing();
        identity =
                installation.pipeline().home().identity() + " " + store.schema().location();
        claim.accept(identity);
        publisher = new Publisher(
                publishing,
                installation.publishPipeline(),
                installation.outbox(),
                signals,
                asCaller,
                installation.pipeline().home(),
                settings.transactionManager());
        requests = new StoredRequests(
                store,
                publisher,
                installation.pipeline(),
                installation.encoder().maxPayloadBytes());
        inboxes = new Inboxes(settings.inboxes(), installation.inboxContext(), foreground, queue::committed);
        operations = new StoredOperations(store, foreground, queue::pollEverywhere, inboxes);
        tenantWork = new TenantDatabaseWork(store, foreground, queue::pollEverywhere);
        endpoints = new StoredEndpoints.Home(
                store,
                foreground,
                queue::pollEverywhere,
                given -> join(given, installation.pipeline().home()),
                installation.pipeline().protection().keyring(),
                settings.endpointTransports());
        jobs = new Jobs(settings, plan, installation, publisher, queue, messages, operations, threading, allowances);
        if (!installation.subscriptions().isEmpty()) {
            // Registering may have added lanes or pending events.
            queue.tellOthers();
        }
        if (settings.startPaused()) {
            operations.pauseAll();
        }
    }

    private @Nullable Connection join(@Nullable Connection given, HomeCheck home) throws SQLException {
        Connection connection = given == null ? publisher.currentConnection() : given;
        if (connection != null) {
            home.require(connection, "reach the endpoints");
        }
        return connection;
    }

    /** Without a connection they are read in the manager's transaction, if there is one. */
    Keys keys(@Nullable Connection given) {
        Keys keys = pipeline.protection().keys(() -> {
            Connection connection = given == null ? publisher.heldConnection() : given;
            if (connection != null) {
                pipeline.home().require(connection, "reach the subjects' keys");
            }
            return connection;
        });
        return requireKeys(keys);
    }

    static Keys requireKeys(@Nullable Keys keys) {
        if (keys == null) {
            throw new IllegalStateException("This node has no keyring, and so no subjects' keys. Give it one with the"
                    + " builder's schemas(), or the setting keyring.");
        }
        return keys;
    }

    void close() {
        inboxes.close();
        jobs.stop();
        Optional.ofNullable(pipeline.protection().subjectKeys()).ifPresent(KeyCache::stop);
    }
}
