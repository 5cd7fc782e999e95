package dev.waybill.internal.node;

import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.jdbc.PoolSize;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How a node spends its share of the application's pool.
 *
 * @param listens whether it holds a connection to hear other nodes
 * @param shared how many the sequencer and the workers may hold between them
 * @param workers how many listeners may run at once
 */
record ConnectionPlan(boolean listens, int shared, int workers) {

    private static final int UNKNOWN_POOL_SHARE = 6;
    private static final int LARGEST_DEFAULT_SHARE = 10;

    static int share(Settings settings) {
        return share(settings.maxConnections(), PoolSize.of(settings.dataSource()));
    }

    static ConnectionPlan of(Settings settings, int share, boolean messaging) {
        boolean leases = settings.subscriptions().stream().anyMatch(ExternalSubscription.class::isInstance);
        boolean listensInPool = messaging && settings.wakeUpDataSource() == null && share >= 3;
        int shared = listensInPool ? share - 1 : share;
        // One is kept from the workers, so that slow listeners stop neither the sequencer nor the renewal of leases.
        return new ConnectionPlan(
                listensInPool || (messaging && settings.wakeUpDataSource() != null),
                shared,
                shared >= (leases ? 2 : 3) ? shared - 1 : shared);
    }

    private static int share(@Nullable Integer given, OptionalInt pool) {
        if (pool.isEmpty()) {
            return given == null ? UNKNOWN_POOL_SHARE : given;
        }
        int size = pool.getAsInt();
        if (given == null) {
            int kept = Math.max(1, (int) (size * 2L / 5));
            return Math.max(1, Math.min(LARGEST_DEFAULT_SHARE, size - kept));
        }
        if (given > size) {
            throw new SetupMistake(
                    SetupMistake.Kind.POOL_TOO_SMALL,
                    "maxConnections is " + given + " and the pool has only " + size + ".",
                    "Lower it, or enlarge the pool.");
        }
        return given;
    }
}
