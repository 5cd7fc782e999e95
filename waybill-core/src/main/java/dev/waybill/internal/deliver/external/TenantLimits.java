package dev.waybill.internal.deliver.external;

import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LimitStore;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Limit;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses one lease's events within each tenant's limit, which holds for all nodes. */
final class TenantLimits implements LeaseStore.Choice {

    /** Nothing announces that another node's call has ended, or that a retry has fallen due behind a tenant that waits. */
    private static final long LOOK_AGAIN_NANOS = Duration.ofMillis(100).toNanos();

    private static final int LEAST_FETCHED = 64;

    /** A time that is past is as good as none. Such rows are removed this many at a time. */
    private static final int FORGOTTEN_AT_ONCE = 100;

    private final LimitStore store;
    private final LaneRef lane;
    private final ExternalSubscription subscription;
    private final Map<String, Share> shares = new HashMap<>();
    private Map<String, Integer> running = Map.of();
    private Map<String, Long> nextCalls = Map.of();
    private long now;

    /** What is left of one limit. */
    private final class Share {
        final RateLimit rate;
        final boolean paced;
        int free;
        boolean used;

        Share(Limit limit, int calls, long nextAt) {
            // The stored time may come of a stricter limit.
            rate = new RateLimit(
                    limit.spacing(), Math.min(nextAt, now + limit.spacing().toNanos()));
            paced = limit.boundsRate();
            free = limit.concurrency() - calls;
        }

        boolean isSpent() {
            return free <= 0 || rate.allowed(now) == 0;
        }

        void use() {
            free--;
            rate.used(now);
            used = true;
        }

        long waitNanos() {
            return Math.max(free <= 0 ? LOOK_AGAIN_NANOS : 0, paced ? rate.nextAt() - now : 0);
        }
    }

    TenantLimits(LimitStore store, LaneRef lane, ExternalSubscription subscription) {
        this.store = store;
        this.lane = lane;
        this.subscription = subscription;
    }

    @Override
    public List<Long> positions(Connection connection, int most) throws SQLException {
        read(connection);
        List<Long> chosen = new ArrayList<>();
        boolean more = true;
        while (more && chosen.size() < most) {
            int fetched = Math.max(most, LEAST_FETCHED);
            List<LimitStore.Due> due = store.due(connection, lane, spentTenants(), chosen, fetched);
            for (LimitStore.Due event : due) {
                Share own = shareOf(event.tenant());
                if (chosen.size() < most && !own.isSpent()) {
                    chosen.add(event.position());
                    own.use();
                }
            }
            more = due.size() == fetched;
        }
        write(connection);
        return chosen;
    }

    /** When to look again at due events that were passed over. */
    Duration untilATenantsCall() {
        return Duration.ofNanos(spentTenants().stream()
                .mapToLong(tenant -> shareOf(tenant).waitNanos())
                .reduce(LOOK_AGAIN_NANOS, Math::min));
    }

    private void read(Connection connection) throws SQLException {
        Limit each = subscription.tenantLimit();
        now = store.lock(connection, lane.subscription());
        if (each.boundsConcurrency()) {
            running = store.running(
                    connection, lane.subscription(), subscription.lease().multipliedBy(2));
        }
        if (each.boundsRate()) {
            nextCalls = store.nextCalls(connection, lane.subscription());
        }
        shares.clear();
        running.keySet().forEach(this::shareOf);
        nextCalls.keySet().forEach(this::shareOf);
    }

    private void write(Connection connection) throws SQLException {
        Map<String, Long> changed = new HashMap<>();
        List<String> past = new ArrayList<>();
        shares.forEach((name, share) -> {
            if (share.used && share.paced) {
                changed.put(name, share.rate.nextAt());
            } else if (nextCalls.getOrDefault(name, now) < now - LOOK_AGAIN_NANOS) {
                past.add(name);
            }
        });
        if (!changed.isEmpty()) {
            store.setNextCalls(connection, lane.subscription(), changed);
        }
        if (past.size() >= FORGOTTEN_AT_ONCE) {
            store.forgetNextCalls(connection, lane.subscription(), past.subList(0, FORGOTTEN_AT_ONCE));
        }
    }

    /** Events without a tenant are not bound. */
    private Share shareOf(String tenant) {
        return shares.computeIfAbsent(
                tenant,
                name -> name.isEmpty()
                        ? new Share(Limit.NONE, 0, 0)
                        : new Share(
                                subscription.tenantLimit(),
                                running.getOrDefault(name, 0),
                                nextCalls.getOrDefault(name, 0L)));
    }

    private List<String> spentTenants() {
        return shares.entrySet().stream()
                .filter(each -> each.getValue().isSpent())
                .map(Map.Entry::getKey)
                .toList();
    }
}
