package dev.waybill.internal.node;

import dev.waybill.internal.background.Threading;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.event.ReadBack;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.manual.Custody;
import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.recurring.ScheduleJob;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.sealing.Protection;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.sealing.SealedTypes;
import dev.waybill.internal.sequence.ConsistencyCheck;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.SubjectKeyStore;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Registrar;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.tenancy.HomeCheck;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A database made ready for a node: migrated or checked, with the node's subscriptions in it. */
record Installation(
        Store store,
        EventEncoder encoder,
        PublishPipeline publishPipeline,
        Outbox outbox,
        DeliveryPipeline pipeline,
        Map<Integer, Subscription> subscriptions,
        Duration shortestRetention) {

    static Installation prepare(Settings settings, Connections connections, Messages messages, Threading threading) {
        Store store = Databases.open(connections, settings.names());
        SealedTypes sealedTypes = new SealedTypes(store.sealedTypes(), connections);
        Protection protection = new Protection(settings.rules(), sealedTypes, settings.payloads());
        ReadBack readBack = new ReadBack(settings.payloads(), settings.manualDelivery() != null);
        Bindings bindings = new Bindings(settings, protection, readBack);
        bindings.check();
        Migrator migrator = new Migrator(store, connections);
        ManualDelivery test = settings.manualDelivery();
        if (test != null) {
            try (Session session = connections.open()) {
                Custody.check(store, session.connection(), test);
            } catch (SQLException e) {
                throw migrator.failure("start", e);
            }
        }
        if (settings.migrate()) {
            migrator.apply();
        } else {
            migrator.validate();
        }
        try (RetryingSession session = new RetryingSession(connections, Duration.ZERO)) {
            if (test == null) {
                Custody.takeFromTests(store, session.connection());
            }
            new ConsistencyCheck(store).run(session.connection());
            Sealer keyring = protection.keyring();
            if (keyring != null) {
                SubjectKeyStore keyStore = keyStore(settings, store, connections, session.connection());
                protection.use(new KeyCache(keyStore, keyring, test == null ? threading : null));
            }
            sealedTypes.exchange(session.connection());
            Map<Integer, Subscription> subscriptions = register(settings, store, session, messages);
            SchemaStore.Installation shared = sharedSettings(settings, store.schema(), session.connection());
            String source = Objects.requireNonNullElse(settings.source(), shared.source());
            Observers observers = new Observers(settings.observers());
            EventEncoder encoder =
                    new EventEncoder(settings.payloads(), source, shared.maxPayloadBytes(), observers::headers);
            PublishPipeline publishPipeline = new PublishPipeline(encoder, protection, readBack, settings.tenancy());
            bindings.checkSchedules(publishPipeline);
            if (test == null && !settings.schedules().isEmpty()) {
                ScheduleJob.register(settings.schedules(), store, session.connection());
            }
            HomeCheck home = new HomeCheck(store.schema(), session.connection());
            return new Installation(
                    store,
                    encoder,
                    publishPipeline,
                    new Outbox(store, sealedTypes, publishPipeline, observers, home),
                    new DeliveryPipeline(protection, settings.payloads(), observers, settings.tenancy(), home),
                    subscriptions,
                    Collections.min(List.of(shared.logRetention(), shared.claimRetention())));
        } catch (SQLException e) {
            throw migrator.failure("start", e);
        }
    }

    Inboxes.Context inboxContext() {
        return new Inboxes.Context(
                store, encoder.maxPayloadBytes(), publishPipeline, outbox, pipeline.protection(), pipeline.observers());
    }

    private static SubjectKeyStore keyStore(Settings settings, Store home, Connections own, Connection idle)
            throws SQLException {
        Settings.KeyStore apart = settings.keyStore();
        if (apart == null) {
            SubjectKeyStore beside = SubjectKeyStore.beside(home, own, idle);
            beside.requireRightOne();
            return beside;
        }
        Connections connections = Databases.connections(apart.dataSource(), settings);
        Store store = Databases.open(connections, TableNames.DEFAULT);
        if (settings.migrate()) {
            new Migrator(store, connections).apply();
        } else {
            new Migrator(store, connections).validateVersion();
        }
        String namespace = apart.namespace();
        return namespace == null
                ? SubjectKeyStore.apart(home, idle, store, connections)
                : SubjectKeyStore.apart(home, idle, store, connections, namespace);
    }

    private static Map<Integer, Subscription> register(
            Settings settings, Store store, RetryingSession session, Messages messages) throws SQLException {
        // The test kit registers for itself, before each test.
        if (settings.subscriptions().isEmpty() || settings.manualDelivery() != null) {
            return Map.of();
        }
        if (new Registrar(store.subscriptions(), session.connection()).addsTypes(settings.subscriptions())) {
            // Events count as earlier from their commit, whether or not a node has moved them to the log yet.
            Sequencer.drain(store, session, messages);
        }
        Connection connection = session.connection();
        Registrar registrar = new Registrar(store.subscriptions(), connection);
        Map<Integer, Subscription> registered = registrar.register(settings.subscriptions());
        for (Map.Entry<Integer, Subscription> each : registered.entrySet()) {
            if (each.getValue() instanceof ExternalSubscription && !settings.publishOnly()) {
                store.subscriptions().limitBareIds(connection, each.getKey());
            }
        }
        return registered;
    }

    /** Only what this node was given replaces what is stored, so that a tool with defaults cannot shorten retention. */
    private static SchemaStore.Installation sharedSettings(Settings settings, SchemaStore schema, Connection connection)
            throws SQLException {
        SchemaStore.Installation stored = schema.installation(connection);
        SchemaStore.Installation wanted = new SchemaStore.Installation(
                stored.source(),
                Objects.requireNonNullElse(settings.maxPayloadBytes(), stored.maxPayloadBytes()),
                Objects.requireNonNullElse(settings.logRetention(), stored.logRetention()),
                Objects.requireNonNullElse(settings.claimRetention(), stored.claimRetention()));
        schema.requireRoomFor(wanted.maxPayloadBytes());
        if (!wanted.equals(stored)) {
            schema.setLimits(connection, wanted);
        }
        return wanted;
    }
}
