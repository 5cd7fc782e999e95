package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.Codecs;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.event.Upcasters;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.jdbc.PoolSize;
import dev.waybill.internal.node.Node;
import dev.waybill.internal.node.Settings;
import dev.waybill.internal.recurring.Recurrence;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.spi.HostedWaybill;
import dev.waybill.spi.InternalApi;
import dev.waybill.spi.Observer;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.TransactionManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A node's listeners and settings. A bad setting is refused at its call, and nothing is written before the start. */
public final class WaybillBuilder {

    private static final Duration CENTURY = Duration.ofDays(36_500);

    private final DataSource dataSource;
    private final List<Subscriber<?>> listeners = new ArrayList<>();
    private final List<Inbox> inboxes = new ArrayList<>();
    private final Map<String, Recurrence> schedules = new TreeMap<>();
    private final List<Observer> observers = new ArrayList<>();
    private final List<TypePattern> requiringTenant = new ArrayList<>();
    private final Map<String, DataSource> tenantDatabases = new LinkedHashMap<>();
    private EventTypes types = EventTypes.annotatedOnly();
    private Codecs codecs = Codecs.NONE;
    private Upcasters upcasters = Upcasters.NONE;
    private TableNames names = TableNames.DEFAULT;
    private boolean migrate = true;
    private boolean publishOnly;
    private boolean startPaused;
    private Retry retry = Retry.DEFAULT;
    private Retry externalRetry = Retry.DEFAULT_EXTERNAL;
    private Duration pollInterval = Duration.ofSeconds(1);
    private Duration drainTimeout = Duration.ofSeconds(20);
    private @Nullable PayloadCodec codec;
    private @Nullable String source;
    private @Nullable Integer maxPayloadBytes;
    private @Nullable Duration logRetention;
    private @Nullable Duration claimRetention;
    private @Nullable Integer maxConnections;
    private @Nullable DataSource wakeUpDataSource;
    private Settings.@Nullable KeyStore keyStore;
    private @Nullable ChangeFeed changeFeed;
    private @Nullable PayloadRules rules;
    private @Nullable TransactionManager transactionManager;
    private boolean listenersOutsideJta;
    private @Nullable ManualDelivery manualDelivery;
    private @Nullable TenantContext tenantContext;

    WaybillBuilder(DataSource dataSource) {
        this.dataSource = required("dataSource", dataSource);
    }

    /** Adds a transactional listener for the event type that this class names. */
    public <T> WaybillBuilder listener(String name, Class<T> payloadClass, Handler<T> handler) {
        return listener(Listener.named(name).on(payloadClass, handler));
    }

    /** Adds a transactional listener for a type or a pattern such as {@code sales.*}. It gets the payloads' bytes. */
    public WaybillBuilder listener(String name, String pattern, Handler<byte[]> handler) {
        return listener(Listener.named(name).on(pattern, byte[].class, handler));
    }

    /** Adds a transactional listener that takes the events that are waiting as a list. */
    public <T> WaybillBuilder batchListener(String name, Class<T> payloadClass, BatchHandler<T> handler) {
        return listener(Listener.named(name).onBatch(payloadClass, handler));
    }

    /** Adds a listener whose effect is outside the database, for the event type that this class names. */
    public <T> WaybillBuilder externalListener(String name, Class<T> payloadClass, ExternalListener.Call<T> call) {
        return listener(ExternalListener.named(name).on(payloadClass, call));
    }

    /** Adds a {@link Listener} or an {@link ExternalListener} with several types or with options. */
    public WaybillBuilder listener(Subscriber<?> listener) {
        listeners.add(required("listener", listener));
        return this;
    }

    /** Adds a relay to a broker. */
    public WaybillBuilder relay(Relay relay) {
        return listener(required("relay", relay));
    }

    /** Adds an inbox for messages from outside. */
    public WaybillBuilder inbox(Inbox inbox) {
        inboxes.add(required("inbox", inbox));
        return this;
    }

    /** Adds a schedule of recurring events. */
    public WaybillBuilder schedule(Schedule schedule) {
        Recurrence recurrence = required("schedule", schedule).toRecurrence();
        if (schedules.putIfAbsent(recurrence.name(), recurrence) != null) {
            throw new IllegalArgumentException(
                    "Two schedules are named " + recurrence.name() + ". Give each its own name.");
        }
        return this;
    }

    /** Names a class's event type, in place of {@link EventType}. */
    public WaybillBuilder eventType(String type, Class<?> payloadClass) {
        types = types.with(type, payloadClass, null);
        return this;
    }

    /** Names a class's event type and key, in place of {@link EventType} and {@link EventKey}. */
    public <T> WaybillBuilder eventType(String type, Class<T> payloadClass, Function<? super T, ?> key) {
        required("key", key);
        types = types.with(type, payloadClass, payload -> key.apply(payloadClass.cast(payload)));
        return this;
    }

    /** The version of a type whose class does not give one in its {@link EventType}. The default is 1. */
    public WaybillBuilder typeVersion(String type, int version) {
        types = types.withVersion(type, version);
        return this;
    }

    /** Adds the step that turns a type's payloads of this version into those of the next. */
    public WaybillBuilder upcaster(String type, int fromVersion, Upcaster upcaster) {
        upcasters = upcasters.with(type, fromVersion, upcaster);
        return this;
    }

    /**
     * Chooses the codec for a type, or for a pattern such as {@code billing.*}. Events that are stored with the default
     * codec's content type, and not with this one's, are still read by the default.
     */
    public WaybillBuilder codec(String types, PayloadCodec codec) {
        codecs = codecs.with(types, codec);
        return this;
    }

    /** Replaces the default codec, which writes JSON with Jackson. */
    public WaybillBuilder codec(PayloadCodec codec) {
        this.codec = required("codec", codec);
        return this;
    }

    /** Validates payloads and seals their sensitive fields. {@code waybill-schema} makes the argument. */
    public WaybillBuilder schemas(PayloadRules schemas) {
        rules = required("schemas", schemas);
        return this;
    }

    /**
     * Keeps the keys of {@linkplain Subject subjects} in another database, which several services can share. By default they
     * are beside the node's other tables. Every node that has a keyring must then name the store.
     *
     * @param dataSource a pool of its own. Waybill installs its tables there, under their default names.
     * @param namespace services that give the same one mean the same person by the same id
     */
    public WaybillBuilder subjectKeyStore(DataSource dataSource, String namespace) {
        return keyStoreIn(dataSource, Names.label("namespace", namespace));
    }

    /** For a tool: names the store that the database's nodes use already, and takes their namespace. */
    public WaybillBuilder subjectKeyStore(DataSource dataSource) {
        return keyStoreIn(dataSource, null);
    }

    private WaybillBuilder keyStoreIn(DataSource pool, @Nullable String namespace) {
        if (required("dataSource", pool).equals(dataSource)) {
            throw new IllegalArgumentException(
                    "The key store needs a pool of its own. To keep the keys in the node's database, name no store.");
        }
        keyStore = new Settings.KeyStore(pool, namespace);
        return this;
    }

    /** Adds an observer, for metrics, traces or context such as a request id. */
    public WaybillBuilder observer(Observer observer) {
        observers.add(required("observer", observer));
        return this;
    }

    /** Takes each event's tenant from its publisher's thread, and sets it on its listener's. */
    public WaybillBuilder tenantContext(TenantContext context) {
        tenantContext = required("tenantContext", context);
        return this;
    }

    /**
     * Refuses to publish an event of this type or pattern without a tenant, and sets such a message aside. One that
     * was published elsewhere, as from SQL, is FAILED and not delivered. The pattern {@code *} stands for every type.
     */
    public WaybillBuilder requireTenant(String types) {
        requiringTenant.add(TypePattern.parse(types));
        return this;
    }

    /**
     * Serves a tenant's own database too, as {@link TenantDatabases#add} does. The start does not wait for it. While it
     * cannot be reached, the node keeps trying and its health says so. The first start with it fails if the node's own
     * database still owes the tenant events.
     */
    public WaybillBuilder tenantDatabase(String tenant, DataSource dataSource) {
        if (tenantDatabases.putIfAbsent(Names.tenant(tenant), required("dataSource", dataSource)) != null) {
            throw new IllegalArgumentException(
                    "The tenant " + Text.quote(tenant) + " was given two databases. Give it one.");
        }
        return this;
    }

    /**
     * Runs transactional listeners in the transactions of the application's own framework, and publishes in them. One
     * node can join a transaction; others need its connection.
     */
    public WaybillBuilder transactionManager(TransactionManager manager) {
        transactionManager = required("transactionManager", manager);
        return this;
    }

    /**
     * Lets transactional listeners run on a pool that JTA manages, without {@code waybill-jta}. Each must then write only
     * through the {@link Transaction} that it is given: what it does in a JTA transaction is repeated with each attempt.
     */
    public WaybillBuilder listenersOutsideJta() {
        listenersOutsideJta = true;
        return this;
    }

    /** For {@code waybill-testkit}: the node delivers only when a test tells it to. */
    @InternalApi
    public WaybillBuilder manualDelivery(ManualDelivery delivery) {
        manualDelivery = required("manualDelivery", delivery);
        return this;
    }

    /**
     * The source of this node's events. The default is stored with the tables, and is like {@code /shop/3f9a1c27be40}: the database's name and a random part. An id
     * is recognised as a repeat only under the same source.
     */
    public WaybillBuilder source(String source) {
        this.source = Names.identifier("source", source);
        return this;
    }

    /**
     * The schema of Waybill's tables, spelt as the catalog has it. It is created if need be. The default is the one in
     * which the connection's search path finds them, or else its current schema. On MySQL a schema is a
     * database.
     */
    public WaybillBuilder schema(String schema) {
        names = names.inSchema(schema);
        return this;
    }

    /** What the names of Waybill's tables and functions begin with. The default is {@code waybill_}. */
    public WaybillBuilder prefix(String prefix) {
        names = names.withPrefix(prefix);
        return this;
    }

    /** Checks the schema at the start and does not migrate it, for teams that apply {@link Migrations} themselves. */
    public WaybillBuilder validateOnly() {
        migrate = false;
        return this;
    }

    /** This node delivers nothing, and wakes the nodes that do. Its listeners, relays and schedules are registered, and not run. Its inboxes do run. */
    public WaybillBuilder publishOnly() {
        publishOnly = true;
        return this;
    }

    /** Pauses every subscription in the database, for all nodes, before it delivers anything: for after a restore. */
    public WaybillBuilder startPaused() {
        startPaused = true;
        return this;
    }

    /**
     * How long the log keeps events that every subscription is done with, for traces, replays and late listeners. It is
     * stored with the tables, where it starts at 7 days, and holds for all nodes. It may be zero.
     */
    public WaybillBuilder logRetention(Duration retention) {
        logRetention = between("logRetention", retention, Duration.ZERO, CENTURY);
        return this;
    }

    /**
     * How long a repeated id is recognised, by guards and publishing alike. It must outlast the latest possible repeat.
     * It is stored with the tables, where it starts at 7 days, and holds for all nodes.
     */
    public WaybillBuilder claimRetention(Duration retention) {
        claimRetention = between("claimRetention", retention, Duration.ofSeconds(1), CENTURY);
        return this;
    }

    /** The retry schedule of all listeners and relays that have none of their own. */
    public WaybillBuilder retry(Retry retry) {
        return retry(retry, retry);
    }

    /**
     * One schedule for transactional listeners and relays, and another for external listeners and webhooks. The defaults
     * are {@link Retry#DEFAULT} and {@link Retry#DEFAULT_EXTERNAL}.
     */
    public WaybillBuilder retry(Retry retry, Retry external) {
        this.retry = required("retry", retry);
        this.externalRetry = required("external retry", external);
        return this;
    }

    /**
     * How often to look for work that no wake-up announced: what a crash left, or SQL published. The default is 1 s. A
     * long interval delays only those events; a short one costs a query each time.
     */
    public WaybillBuilder pollInterval(Duration interval) {
        pollInterval = between("pollInterval", interval, Duration.ofMillis(10), Duration.ofDays(365));
        return this;
    }

    /**
     * How long {@link Waybill#close} waits for running listeners. The default is 20 s. Keep it below the time that the
     * platform allows a process to stop.
     */
    public WaybillBuilder drainTimeout(Duration timeout) {
        drainTimeout = between("drainTimeout", timeout, Duration.ZERO, Duration.ofHours(24));
        return this;
    }

    /**
     * The largest payload, up to 16 MiB. It is stored with the tables, where it starts at 1 MiB, and holds for SQL and
     * for nodes that set none.
     */
    public WaybillBuilder maxPayloadBytes(int bytes) {
        maxPayloadBytes = between("maxPayloadBytes", bytes, 1, 16 << 20);
        return this;
    }

    /**
     * How many of the pool's connections background work may hold at once. The default is three fifths of the pool, up
     * to 10, or 6 if the pool does not tell its size. Too many starve the application. With fewer than 3, none is spent
     * on wake-ups from other nodes.
     */
    public WaybillBuilder maxConnections(int connections) {
        maxConnections = between("maxConnections", connections, 1, 1000);
        return this;
    }

    /**
     * Where to get the one lasting connection that hears wake-ups from other nodes. Give a direct one to the same
     * database if the main data source goes through PgBouncer in transaction mode.
     */
    public WaybillBuilder wakeUpDataSource(DataSource dataSource) {
        wakeUpDataSource = required("wakeUpDataSource", dataSource);
        return this;
    }

    /**
     * Wakes this node from the database's own log, so that what any process commits is delivered at once and an idle
     * node hardly polls. While the feed is down, the node polls as usual. A publish-only node does not run it.
     */
    public WaybillBuilder changeFeed(ChangeFeed feed) {
        changeFeed = required("changeFeed", feed);
        return this;
    }

    /**
     * Migrates or checks the schema, registers the listeners and starts delivering, on daemon threads.
     *
     * @throws SetupException if the database or its contents do not fit the settings
     * @throws WaybillException if the database cannot be reached
     */
    public Waybill start() {
        HostedWaybill node = prepare();
        node.startDelivery();
        return node;
    }

    /** Like {@link #start}, for a container: the node can publish at once, and delivers when it is told to. */
    public HostedWaybill prepare() {
        List<Subscription> subscriptions = listeners.stream()
                .map(listener -> listener.toSubscription(types, listener.callsOutside() ? externalRetry : retry))
                .toList();
        Subscription.requireDistinctNames(subscriptions);
        List<InboxSettings> inboxSettings =
                inboxes.stream().map(Inbox::toSettings).toList();
        InboxSettings.requireDistinctNames(inboxSettings);
        return Node.prepare(new Settings(
                dataSource,
                wakeUpDataSource,
                changeFeed,
                names,
                migrate,
                publishOnly,
                startPaused,
                subscriptions,
                inboxSettings,
                List.copyOf(schedules.values()),
                new Payloads(types, codec == null ? JacksonCodec.standard() : codec, codecs, upcasters),
                rules,
                keyStore,
                List.copyOf(observers),
                new Tenancy(
                        tenantContext,
                        requiringTenant,
                        observers,
                        transactionManager != null || !PoolSize.isPlain(dataSource)),
                Map.copyOf(tenantDatabases),
                transactionManager,
                listenersOutsideJta,
                manualDelivery,
                source,
                maxPayloadBytes,
                logRetention,
                claimRetention,
                maxConnections,
                pollInterval,
                drainTimeout));
    }
}
