package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Endpoints;
import dev.waybill.Event;
import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Schedules;
import dev.waybill.SetAside;
import dev.waybill.Status;
import dev.waybill.Throughput;
import dev.waybill.Trace;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.endpoints.StoredEndpoints;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.pruning.Pruner;
import dev.waybill.internal.store.InspectionStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The operations API over a store. */
public final class StoredOperations implements Operations {

    private static final int MAX_PAGE = 1000;
    private static final Duration CENTURY = Duration.ofDays(36_500);

    private final Desk desk;
    private final InspectionStore inspection;
    private final @Nullable Inboxes inboxes;
    private final @Nullable OtherDatabases others;

    /** The tenant whose own database this is, if it was reached through that tenant. */
    private final @Nullable String owner;

    private final HistoryWork history;
    private final SetAsideWork setAside;
    private final FailureWork failures;
    private final SubscriptionWork subscriptions;

    /** Without a node there are no inboxes. */
    public StoredOperations(Store store, Connections connections, Runnable workChanged, @Nullable Inboxes inboxes) {
        this(
                new Desk(
                        store,
                        connections,
                        workChanged,
                        Text.clean(System.getProperty("user.name", "unknown"), 255),
                        TenantFilter.ALL),
                inboxes,
                null,
                null);
    }

    private StoredOperations(
            Desk desk, @Nullable Inboxes inboxes, @Nullable OtherDatabases others, @Nullable String owner) {
        this.owner = owner;
        this.others = others;
        this.inboxes = inboxes;
        this.setAside = new SetAsideWork(desk, inboxes);
        this.desk = desk;
        this.inspection = desk.store().inspection(desk.whose());
        this.history = new HistoryWork(desk);
        this.failures = new FailureWork(desk);
        this.subscriptions = new SubscriptionWork(desk);
    }

    /** The same, for a node that may serve tenants' own databases too. */
    public Operations beside(OtherDatabases databases) {
        return new StoredOperations(desk, inboxes, databases, null);
    }

    @Override
    public Operations as(String actor) {
        return new StoredOperations(desk.as(Names.label("actor", actor)), inboxes, others, owner);
    }

    @Override
    public Operations forTenant(String tenant) {
        desk.requireEveryone("choose another tenant");
        if (others == null || !others.has(required("tenant", tenant))) {
            return new StoredOperations(desk.forTenant(tenant), inboxes, null, null);
        }
        StoredOperations own = others.operationsOf(tenant);
        return new StoredOperations(own.desk.as(desk.actor()), own.inboxes, null, tenant);
    }

    @Override
    public Endpoints endpoints() {
        TenantFilter whose = owner == null ? desk.whose() : TenantFilter.of(owner);
        return new StoredEndpoints(this::homeOfEndpoints, () -> whose, !whose.isAll(), null, desk.actor());
    }

    @Override
    public Schedules schedules() {
        tenantsDesk().requireEveryone("change a schedule");
        return new ScheduleWork(desk, desk.store().recurring());
    }

    private StoredEndpoints.Home homeOfEndpoints(TenantFilter whose) {
        String tenant = whose.tenant();
        Desk at = others != null && tenant != null && others.has(tenant) ? others.operationsOf(tenant).desk : desk;
        return new StoredEndpoints.Home(at.store(), at.connections(), at.workChanged(), given -> given, null, null);
    }

    @Override
    public long removeTenant(String tenant, String reason) {
        if (!desk.whose().isAll() || owner != null) {
            throw new IllegalStateException("Call removeTenant on operations() itself, without forTenant.");
        }
        Names.tenant(tenant);
        if (others != null && others.has(tenant)) {
            throw new IllegalStateException("The tenant " + Text.quote(tenant)
                    + " has a database of its own. Remove that from tenantDatabases(), and then drop it.");
        }
        return new TenantRemoval(desk, tenant, reason).run();
    }

    @Override
    public Instant now() {
        return desk.read(connection -> desk.store().history().extent(connection).now());
    }

    @Override
    public Status status() {
        Status own = desk.read(connection ->
                inspection.status(connection, tenantsDesk().whose().tenant()));
        return others == null ? own : new EveryDatabase(others, desk.actor()).addTo(own);
    }

    @Override
    public Throughput throughput(Duration step, int steps) {
        desk.requireEveryone("count the throughput");
        return history.throughput(step, steps);
    }

    @Override
    public EventPage events(EventSearch search) {
        return history.search(search);
    }

    @Override
    public Trace trace(String eventId) {
        Names.identifier("event id", eventId);
        return desk.read(connection -> new Traces(desk.store(), connection, desk.whose()).byId(eventId, MAX_PAGE));
    }

    @Override
    public Trace traceKey(String key, long before, int limit) {
        Names.identifier("key", key);
        between("limit", limit, 1, MAX_PAGE);
        return desk.read(connection -> new Traces(desk.store(), connection, desk.whose()).byKey(key, before, limit));
    }

    @Override
    public Queued queued(String subscription, long after, int limit) {
        between("limit", limit, 1, MAX_PAGE);
        return desk.read(connection -> inspection.queued(
                connection, desk.find(connection, subscription).id(), after, limit));
    }

    @Override
    public Optional<Event<byte[]>> event(long position) {
        return desk.read(connection -> inspection.event(connection, position).map(ReceivedEvent::raw));
    }

    @Override
    public List<FailureGroup> failureGroups(Failures selection) {
        return failures.groups(selection);
    }

    @Override
    public List<FailedEvent> failed(Failures selection) {
        return failures.list(selection);
    }

    @Override
    public int retry(Failures selection) {
        return failures.retry(selection);
    }

    @Override
    public int skip(Failures selection, String reason) {
        return failures.skip(selection, reason);
    }

    @Override
    public List<SetAside> setAside(long after, int limit) {
        return setAside.list(null, after, limit);
    }

    @Override
    public List<SetAside> setAside(String inbox, long after, int limit) {
        return setAside.list(Names.label("inbox name", inbox), after, limit);
    }

    @Override
    public Optional<IncomingMessage> setAsideMessage(long id) {
        return setAside.message(id);
    }

    @Override
    public Optional<IncomingMessage> openSetAsideMessage(long id, Sealer keyring) {
        return setAside.opened(id, required("keyring", keyring));
    }

    @Override
    public Optional<String> whyNotTakeIn(long id) {
        return setAside.whyNotTakeIn(id);
    }

    @Override
    public Optional<Intake.Outcome> takeIn(long id) {
        if (inboxes == null) {
            throw new IllegalArgumentException(
                    "Only a node knows how its inboxes read messages. Take this one in through a node that has its inbox.");
        }
        return setAside.isTheirs(id) ? inboxes.takeIn(id, desk.actor()) : Optional.empty();
    }

    @Override
    public boolean discard(long id, String reason) {
        return setAside.discard(id, reason);
    }

    @Override
    public void pause(String subscription) {
        new SubscriptionWork(tenantsDesk()).setPaused(required("subscription name", subscription), true);
        inOtherDatabases(other -> other.pause(subscription));
    }

    @Override
    public void resume(String subscription) {
        new SubscriptionWork(tenantsDesk()).setPaused(required("subscription name", subscription), false);
        inOtherDatabases(other -> other.resume(subscription));
    }

    @Override
    public void pauseAll() {
        new SubscriptionWork(tenantsDesk()).setPaused(null, true);
        inOtherDatabases(Operations::pauseAll);
    }

    @Override
    public void resumeAll() {
        new SubscriptionWork(tenantsDesk()).setPaused(null, false);
        inOtherDatabases(Operations::resumeAll);
    }

    @Override
    public void doubt(String subscription) {
        desk.requireEveryone("put events in doubt");
        subscriptions.doubt(subscription);
    }

    @Override
    public void rename(String subscription, String newName) {
        desk.requireEveryone("rename a subscription");
        subscriptions.rename(subscription, newName);
    }

    @Override
    public void addLanes(String subscription, int total) {
        desk.requireEveryone("add lanes");
        subscriptions.addLanes(subscription, total);
    }

    @Override
    public int narrow(String subscription, String pattern) {
        desk.requireEveryone("narrow a subscription");
        return subscriptions.narrow(subscription, pattern);
    }

    @Override
    public void remove(String subscription) {
        desk.requireEveryone("remove a subscription");
        subscriptions.remove(subscription);
    }

    @Override
    public long replay(Replay replay) {
        return subscriptions.replay(replay);
    }

    @Override
    public ReplayPreview preview(Replay replay) {
        return subscriptions.preview(replay);
    }

    @Override
    public long prune() {
        desk.requireEveryone("prune");
        long events = Pruner.now(desk.store(), desk.connections());
        if (events > 0) {
            desk.change(connection -> {
                desk.store().actions().add(connection, desk.actor(), "prune", "", "events: " + events, "");
                return true;
            });
        }
        return events;
    }

    @Override
    public long prunable() {
        desk.requireEveryone("prune");
        return history.prunable();
    }

    @Override
    public void setRetention(Duration log, Duration claims) {
        desk.requireEveryone("set the retention");
        between("The log's retention", log, Duration.ZERO, CENTURY);
        between("The claims' retention", claims, Duration.ofSeconds(1), CENTURY);
        String detail = "log " + Text.of(log) + ", claims " + Text.of(claims);
        desk.change(connection -> {
            desk.store().repairs().setRetention(connection, log, claims);
            desk.store().actions().add(connection, desk.actor(), "set retention", "", detail, "");
            return true;
        });
    }

    @Override
    public boolean forgetKey(String key) {
        Names.identifier("key", key);
        return desk.connect(connection -> desk.store()
                .repairs()
                .forgetKey(connection, TenantMark.of(tenantsDesk().whose().tenant()), key));
    }

    @Override
    public List<Action> actions(long before, int limit) {
        desk.requireEveryone("list the actions");
        between("limit", limit, 1, MAX_PAGE);
        return desk.read(connection -> desk.store().actions().list(connection, before, limit));
    }

    /** A tenant's pause is apart from its subscription's, and its keys are marked, in its own database too. */
    private Desk tenantsDesk() {
        return owner == null ? desk : desk.forTenant(owner);
    }

    private void inOtherDatabases(Consumer<Operations> change) {
        if (others != null) {
            new EveryDatabase(others, desk.actor()).change(change);
        }
    }
}
