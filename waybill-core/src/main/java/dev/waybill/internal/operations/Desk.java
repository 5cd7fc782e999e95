package dev.waybill.internal.operations;

import dev.waybill.CommitInDoubtException;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore.Known;
import dev.waybill.internal.store.TenantFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Where an operator works: it opens the transactions, finds subscriptions and keeps the record.
 *
 * @param workChanged called after a change, so that every node looks for work
 */
record Desk(Store store, Connections connections, Runnable workChanged, String actor, TenantFilter whose) {

    /** Reads are bounded, so a silence this long means a dead network. A change may rightly wait for any time. */
    private static final Duration LONGEST_READ = Duration.ofMinutes(1);

    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    Desk as(String other) {
        return new Desk(store, connections, workChanged, other, whose);
    }

    Desk forTenant(String tenant) {
        return new Desk(store, connections, workChanged, actor, TenantFilter.of(tenant));
    }

    /** For a change that would reach other tenants. */
    void requireEveryone(String change) {
        if (!whose.isAll()) {
            throw new IllegalStateException(
                    "Cannot " + change + " for one tenant alone. Leave the tenant out, to do it for all.");
        }
    }

    /** Null for everyone. Events without a tenant cannot have lanes of their own. */
    @Nullable
    String tenantOfLanes() {
        if ("".equals(whose.tenant())) {
            throw new IllegalStateException(
                    "Events without a tenant cannot be paused or replayed apart. Leave the tenant out, to do it for all.");
        }
        return whose.tenant();
    }

    <T> T read(Work<T> work) {
        return connect(LONGEST_READ, connection -> {
            store.inspection().begin(connection);
            return work.run(connection);
        });
    }

    /** One change at a time, so that two operators cannot deadlock over lanes, and none races with pruning. */
    <T> T change(Work<T> work) {
        try {
            return connect(connection -> commit(connection, work));
        } finally {
            // Also after an error, which may have been the commit's answer going missing.
            workChanged.run();
        }
    }

    <T> T connect(Work<T> work) {
        return connect(Duration.ZERO, work);
    }

    private <T> T commit(Connection connection, Work<T> work) throws SQLException {
        AtomicBoolean onlyCommitLeft = new AtomicBoolean();
        try {
            return store.subscriptions().withRegistry(connection, () -> {
                T result = work.run(connection);
                onlyCommitLeft.set(true);
                return result;
            });
        } catch (SQLException e) {
            if (onlyCommitLeft.get() && !store.publishing().isRefusal(e)) {
                throw new CommitInDoubtException(
                        "The change may have been made, but its commit was not confirmed. Check before you repeat it: "
                                + e.getMessage(),
                        e);
            }
            throw e;
        }
    }

    private <T> T connect(Duration networkTimeout, Work<T> work) {
        try (Session session = connections.open(networkTimeout)) {
            return work.run(session.connection());
        } catch (SQLException e) {
            throw new WaybillException("The operation failed: " + e.getMessage(), e);
        }
    }

    Known find(Connection connection, String name) throws SQLException {
        List<Known> found = store.subscriptions().find(connection, List.of(Names.label("subscription name", name)));
        if (found.isEmpty()) {
            List<String> names = store.subscriptions().all(connection).stream()
                    .map(Known::name)
                    .sorted()
                    .limit(20)
                    .toList();
            throw new IllegalArgumentException(
                    "There is no subscription named " + Text.quote(name) + ". There are: " + names);
        }
        return found.get(0);
    }

    /** Finds a subscription, and waits until none of its transactions is running. */
    Known hold(Connection connection, String name) throws SQLException {
        Known known = find(connection, name);
        store.subscriptions().lockLanes(connection, known.id());
        return known;
    }

    long record(Connection connection, String action, int subscription, String detail, String reason)
            throws SQLException {
        return store.actions().add(connection, actor, action, subscription, withTenant(detail), reason);
    }

    private String withTenant(String detail) {
        String tenant = whose.tenant();
        if (tenant == null) {
            return detail;
        }
        String scope = tenant.isEmpty() ? "without a tenant" : "for the tenant " + Text.quote(tenant);
        return detail.isEmpty() ? scope : detail + ", " + scope;
    }
}
