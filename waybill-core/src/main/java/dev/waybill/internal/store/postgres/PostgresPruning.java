package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.PruneStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class PostgresPruning implements PruneStore {

    private final Sql log;
    private final Sql claims;
    private final Sql dropped;

    PostgresPruning(Namespace namespace) {
        log = namespace.transaction("SELECT o_removed, o_reached, o_more FROM waybill_prune_log(?::bigint, ?)");
        claims = namespace.transaction("SELECT o_removed, o_reached FROM waybill_prune_claims(?::timestamptz, ?)");
        dropped = namespace.transaction("SELECT waybill_prune_dropped(?)");
    }

    @Override
    public Optional<Batch<Long>> log(Connection connection, @Nullable Long after, int limit) throws SQLException {
        return log.first(
                connection,
                row -> new Batch<>(row.getInt(1), Columns.optionalLong(row, 2), row.getBoolean(3)),
                after,
                limit);
    }

    @Override
    public Optional<Batch<Instant>> claims(Connection connection, @Nullable Instant from, int limit)
            throws SQLException {
        return claims.first(
                connection,
                row -> new Batch<>(row.getInt(1), Columns.optionalInstant(row, 2), row.getInt(1) == limit),
                from,
                limit);
    }

    @Override
    public int dropped(Connection connection, int limit) throws SQLException {
        return dropped.one(connection, row -> row.getInt(1), limit);
    }
}
