package dev.waybill.internal.endpoints;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;
import static java.util.Objects.requireNonNull;

import dev.waybill.CommitInDoubtException;
import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.SealException;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.EndpointStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.Sealer;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@link Endpoints} over a store.
 *
 * @param homes finds the database of a tenant's endpoints
 * @param whose asked at each call
 * @param narrowed whether a tenant has been chosen, which is final
 * @param given the caller's connection, if it has given one
 * @param actor under whom changes are recorded, or null for the application's own
 */
public record StoredEndpoints(
        Function<TenantFilter, Home> homes,
        Supplier<TenantFilter> whose,
        boolean narrowed,
        @Nullable Connection given,
        @Nullable String actor)
        implements Endpoints {

    private static final int MAX_PAGE = 1000;

    /** A recovery keeps its endpoint from being called for this long after each part, so that no key's order breaks. */
    private static final Duration RECOVERY_PAUSE = Duration.ofSeconds(10);

    /** The transaction that a caller is in. */
    public interface Joining {

        /** Checks the connection that the caller has given, or else finds its manager's. Null if it has neither. */
        @Nullable
        Connection join(@Nullable Connection given) throws SQLException;
    }

    /**
     * One database.
     *
     * @param transports by the names of the relays that this node has, or null without a node
     */
    public record Home(
            Store store,
            Connections connections,
            Runnable workChanged,
            Joining joining,
            @Nullable Sealer keyring,
            @Nullable Map<String, EndpointTransport> transports) {}

    private record Created(String id, String secret) implements Added {

        @Override
        public String toString() {
            return "The endpoint " + id;
        }
    }

    private record Recovered(long deliveries, @Nullable Instant prunedUntil) implements Recovery {}

    private interface Work<T> {
        T run(Home home, Connection connection) throws SQLException;
    }

    private interface Change {
        void apply(Home home, Connection connection, EndpointRow row) throws SQLException;
    }

    @Override
    public Endpoints forTenant(String tenant) {
        TenantFilter one = TenantFilter.of(tenant);
        if (narrowed && !one.equals(whose.get())) {
            throw new IllegalStateException("These are one tenant's endpoints, and cannot reach another's.");
        }
        return new StoredEndpoints(homes, () -> one, true, given, actor);
    }

    @Override
    public Endpoints in(Connection connection) {
        return new StoredEndpoints(homes, whose, narrowed, required("connection", connection), actor);
    }

    @Override
    public Endpoints withKeyring(Sealer keyring) {
        return new StoredEndpoints(
                homes.andThen(home -> new Home(
                        home.store, home.connections, home.workChanged, home.joining, keyring, home.transports)),
                whose,
                narrowed,
                given,
                actor);
    }

    @Override
    public Added add(String subscription, EndpointSettings settings) {
        Names.label("subscription name", subscription);
        EndpointSettings.Change change = required("settings", settings).toChange();
        URI url = change.url();
        if (url == null) {
            throw new IllegalArgumentException("A new endpoint needs a URL. Begin with EndpointSettings.to(url).");
        }
        EndpointCredentials credentials =
                new EndpointCredentials(url, Map.of(), EndpointCredentials.newSecret(), null).with(change);
        String tenant = Objects.requireNonNullElse(whose.get().tenant(), "");
        long id = EndpointRow.drawId();
        joined((home, connection) -> {
            requireGoesToEndpoints(home, connection, subscription);
            checkUrl(home, subscription, url);
            EndpointStore store = home.store.endpoints();
            if (home.keyring == null && store.anyAreSealed(connection)) {
                throw new SealException("The endpoints in this database have their secrets sealed. Give the keyring.");
            }
            EndpointStore.Settings stored = new EndpointStore.Settings(
                    credentials.shownUrl(),
                    Objects.requireNonNullElse(change.types(), List.of("*")),
                    change.rateCalls(),
                    Objects.requireNonNullElse(change.ratePeriod(), Duration.ZERO),
                    credentials.stored(id, tenant, home.keyring));
            store.add(connection, id, subscription, tenant, stored);
            return record(home, connection, "add endpoint", subscription, EndpointRow.nameOf(id), "");
        });
        return new Created(EndpointRow.nameOf(id), credentials.secret());
    }

    @Override
    public void change(String id, EndpointSettings settings) {
        EndpointSettings.Change change = required("settings", settings).toChange();
        change("change endpoint", id, "", (home, connection, row) -> {
            EndpointCredentials credentials =
                    EndpointCredentials.open(row, home.keyring).with(change);
            checkUrl(home, row.subscription(), credentials.url());
            Duration period = change.ratePeriod();
            EndpointStore.Settings stored = new EndpointStore.Settings(
                    credentials.shownUrl(),
                    Objects.requireNonNullElse(change.types(), row.types()),
                    period == null ? row.rateCalls() : change.rateCalls(),
                    period == null ? row.ratePeriod() : period,
                    credentials.stored(row.id(), row.tenant(), home.keyring));
            home.store.endpoints().change(connection, row.id(), stored);
        });
    }

    @Override
    public String rotateSecret(String id, Duration overlap) {
        between("overlap", overlap, Duration.ZERO, Duration.ofDays(365));
        AtomicReference<String> secret = new AtomicReference<>();
        change("rotate secret", id, "", (home, connection, row) -> {
            EndpointCredentials rotated =
                    EndpointCredentials.open(row, home.keyring).rotated();
            secret.set(rotated.secret());
            home.store
                    .endpoints()
                    .rotate(connection, row.id(), rotated.stored(row.id(), row.tenant(), home.keyring), overlap);
        });
        return requireNonNull(secret.get());
    }

    @Override
    public void disable(String id, String reason) {
        if (Names.freeText("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is blank. Say why, for whoever misses its events later.");
        }
        change(
                "disable endpoint",
                id,
                reason,
                (home, connection, row) -> home.store.endpoints().setDisabled(connection, row.id(), reason));
    }

    @Override
    public void enable(String id) {
        change(
                "enable endpoint",
                id,
                "",
                (home, connection, row) -> home.store.endpoints().setDisabled(connection, row.id(), null));
    }

    @Override
    public void remove(String id) {
        change(
                "remove endpoint",
                id,
                "",
                (home, connection, row) -> home.store.endpoints().remove(connection, row.id()));
    }

    @Override
    public Optional<Endpoint> find(String id) {
        long number = EndpointRow.idOf(required("endpoint's id", id));
        return joined((home, connection) -> home.store.endpoints().describe(connection, whose.get(), number));
    }

    @Override
    public List<Endpoint> list(@Nullable String after, int limit) {
        between("limit", limit, 1, MAX_PAGE);
        long from = after == null ? 0 : EndpointRow.idOf(after);
        if (from < 0) {
            throw new IllegalArgumentException(Text.quote(requireNonNull(after)) + " is not an endpoint's id.");
        }
        return joined((home, connection) -> home.store.endpoints().list(connection, whose.get(), from, limit));
    }

    @Override
    public List<EndpointDelivery> deliveries(String id, long before, int limit) {
        between("limit", limit, 1, MAX_PAGE);
        return joined((home, connection) -> home.store
                .deliveryLog()
                .list(connection, row(home, connection, id, false).id(), before, limit));
    }

    @Override
    public EndpointDelivery delivery(String id, long delivery) {
        return joined(
                (home, connection) -> requireDelivery(home, connection, row(home, connection, id, false), delivery));
    }

    @Override
    public List<EndpointDelivery.Attempt> attempts(String id, long delivery, int limit) {
        between("limit", limit, 1, MAX_PAGE);
        return joined((home, connection) -> {
            requireDelivery(home, connection, row(home, connection, id, false), delivery);
            return home.store.deliveryLog().attempts(connection, delivery, limit);
        });
    }

    @Override
    public String sendTest(String id) {
        return waking((home, connection) -> {
            EndpointRow row = enabled(row(home, connection, id, false));
            record(home, connection, "test endpoint", row.subscription(), id, "");
            return EndpointEvents.test(home.store, connection, row);
        });
    }

    @Override
    public void resend(String id, long delivery) {
        waking((home, connection) -> {
            EndpointRow row = enabled(row(home, connection, id, false));
            requireDelivery(home, connection, row, delivery);
            home.store.endpointQueues().endBackoff(connection, List.of(row.id()));
            home.store.deliveries().queueAgain(connection, List.of(delivery));
            home.store.deliveries().hurry(connection, List.of(delivery));
            return record(home, connection, "resend", row.subscription(), "delivery " + delivery + " of " + id, "");
        });
    }

    @Override
    public Recovery recover(String id, Instant since) {
        return queueAgain("recover", id, since, false);
    }

    @Override
    public Recovery resendAll(String id, Instant since) {
        return queueAgain("resend all", id, since, true);
    }

    /** In parts, since lanes that have events for the endpoint wait for each. One that is cut short can be run again. */
    private Recovery queueAgain(String action, String id, Instant since, boolean deliveredToo) {
        Arguments.time("time", since);
        long queued = 0;
        NavigableMap<Long, Long> part = null;
        do {
            long after = part == null ? 0 : part.lastKey();
            part = waking((home, connection) -> {
                Store store = home.store;
                EndpointRow row = row(home, connection, id, false);
                if (after == 0) {
                    if (row.disabledReason() != null && !store.endpoints().trySetDisabled(connection, row, null)) {
                        throw new IllegalStateException("Another transaction is changing the endpoint " + id
                                + ". If it is the caller's own, commit it first.");
                    }
                    record(home, connection, action, row.subscription(), id + " since " + since, "");
                }
                EndpointRow current = row(home, connection, id, false);
                store.endpointQueues().beginAfresh(connection, current, RECOVERY_PAUSE);
                NavigableMap<Long, Long> some =
                        store.deliveryLog().ended(connection, row.id(), after, since, deliveredToo);
                store.deliveries().queueAgain(connection, List.copyOf(some.values()));
                if (some.size() < Portions.SIZE) {
                    store.deliveries().hurry(connection, store.deliveries().retries(connection, row.id()));
                    store.endpointQueues().beginAfresh(connection, current, Duration.ZERO);
                }
                return some;
            });
            queued += part.size();
        } while (part.size() == Portions.SIZE);
        Instant pruned = alone(
                        home(), (home, connection) -> home.store.history().extent(connection))
                .prunedUntil();
        return new Recovered(queued, pruned == null || pruned.isBefore(since) ? null : pruned);
    }

    private void change(String action, String id, String reason, Change change) {
        joined((home, connection) -> {
            EndpointRow row = row(home, connection, id, true);
            change.apply(home, connection, row);
            return record(home, connection, action, row.subscription(), id, reason);
        });
    }

    private EndpointRow row(Home home, Connection connection, String id, boolean lock) throws SQLException {
        return home.store
                .endpoints()
                .find(connection, whose.get(), EndpointRow.idOf(required("endpoint's id", id)), lock)
                .orElseThrow(() -> new IllegalArgumentException("There is no endpoint " + Text.quote(id) + "."));
    }

    private boolean record(
            Home home, Connection connection, String action, String subscription, String detail, String reason)
            throws SQLException {
        if (actor != null) {
            home.store.actions().add(connection, actor, action, subscription, detail, reason);
        }
        return true;
    }

    private static EndpointRow enabled(EndpointRow row) {
        if (row.disabledReason() != null) {
            throw new IllegalStateException("The endpoint " + row.name() + " is disabled. Enable it first.");
        }
        return row;
    }

    private static EndpointDelivery requireDelivery(Home home, Connection connection, EndpointRow row, long delivery)
            throws SQLException {
        return home.store
                .deliveryLog()
                .find(connection, row.id(), delivery)
                .orElseThrow(() -> new IllegalArgumentException("The endpoint " + row.name() + " has no delivery "
                        + delivery + ". It may have been pruned with its event."));
    }

    /** A tool may add an endpoint before its relay has ever run. */
    private static void requireGoesToEndpoints(Home home, Connection connection, String name) throws SQLException {
        boolean fits = home.store.subscriptions().find(connection, List.of(name)).stream()
                .findFirst()
                .map(known -> known.patterns().contains(EndpointEvents.TEST))
                .orElse(home.transports == null || home.transports.containsKey(name));
        if (!fits) {
            throw new IllegalArgumentException("There is no relay to endpoints named " + Text.quote(name) + ".");
        }
    }

    private static void checkUrl(Home home, String subscription, URI url) {
        EndpointTransport transport = home.transports == null ? null : home.transports.get(subscription);
        if (transport != null) {
            transport.check(url);
        }
    }

    private Home home() {
        return homes.apply(whose.get());
    }

    private <T> T joined(Work<T> work) {
        Home home = home();
        try {
            Connection connection = home.joining.join(given);
            if (connection != null && connection.getAutoCommit()) {
                throw new IllegalStateException("The connection is in auto-commit. Begin a transaction on it first.");
            }
            if (connection != null && !home.store.dialect().readsPlainly(connection)) {
                throw new IllegalStateException(
                        "On this database, endpoints cannot join a transaction that is SERIALIZABLE"
                                + " or READ UNCOMMITTED. Use another isolation level, or call outside the transaction.");
            }
            return connection == null ? alone(home, work) : work.run(home, connection);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private <T> T waking(Work<T> work) {
        Home home = home();
        try {
            return alone(home, work);
        } finally {
            home.workChanged.run();
        }
    }

    private static <T> T alone(Home home, Work<T> work) {
        AtomicBoolean onlyCommitLeft = new AtomicBoolean();
        try (Session session = home.connections.open()) {
            return home.store.dialect().transaction(session.connection(), () -> {
                T result = work.run(home, session.connection());
                onlyCommitLeft.set(true);
                return result;
            });
        } catch (SQLException e) {
            throw onlyCommitLeft.get() && !home.store.publishing().isRefusal(e)
                    ? new CommitInDoubtException("The commit was not confirmed. Check before you repeat the call.", e)
                    : failure(e);
        }
    }

    private static WaybillException failure(SQLException cause) {
        return new WaybillException("The database refused a call about endpoints: " + cause.getMessage(), cause);
    }
}
