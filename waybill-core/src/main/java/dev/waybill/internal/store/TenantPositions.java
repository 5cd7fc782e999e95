package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Where busy tenants' events are in the log, so that a shared lane gets past their backlogs without reading them. The log is
 * cut into blocks, and a tenant with a good part of a block has a bitmap of its positions there. A missing one only costs time.
 */
public record TenantPositions(Dialect db) {

    private static final int BLOCK = 8192;
    private static final int BUSY = BLOCK / 32;
    private static final int SAMPLE_EVERY = 1021;
    private static final int MOST_BITMAPS = 500;

    /** A stretch of the log, and the positions in it that may be other tenants'. */
    record Stretch(long through, List<Long> others) {}

    /** Commits, if the batch has completed a block. Without tenants, that is one look at a few rows. */
    public void note(Connection connection, LogStore.Sequenced batch) throws SQLException {
        for (long block = (batch.head() - batch.moved()) / BLOCK; block < batch.head() / BLOCK; block++) {
            long after = block * BLOCK;
            db.transaction(connection, () -> hasTenants(connection, after) ? write(connection, after) : 0);
        }
    }

    /** Commits. Removes the bitmaps of so many pruned blocks, and returns how many went. */
    public int prune(Connection connection, int limit) throws SQLException {
        Query old = db.sql("""
                SELECT DISTINCT last_position FROM waybill_tenant_positions
                WHERE last_position <= (SELECT pruned_through FROM waybill_installation WHERE id = 1)
                ORDER BY last_position LIMIT ?""", limit);
        NumberedRows rows = new NumberedRows(db, "waybill_tenant_positions", "last_position", Sql.TRUE);
        return db.transaction(connection, () -> rows.delete(connection, old.numbers(connection)));
    }

    /** The stretch after a position that is nearly all of the tenants which a lane leaves out. It may be empty. */
    Stretch after(Connection connection, long position, LaneTenants tenants) throws SQLException {
        // The time proves that a bitmap is of this log, and not of one that a restore has replaced.
        Query query = db.sql("""
                SELECT b.last_position, b.bitmap FROM waybill_tenant_positions b
                WHERE b.last_position > ? AND NOT ?
                  AND b.sequenced_at = (SELECT sequenced_at FROM waybill_log WHERE position = b.last_position)
                ORDER BY b.last_position LIMIT ?""", position, tenants.including(db.sql("{tenant b.mark}")), MOST_BITMAPS);
        Map<Long, List<BitSet>> blocks =
                query.groups(connection, row -> row.getLong(1), row -> BitSet.valueOf(row.getBytes(2)));
        List<Long> others = new ArrayList<>();
        long through = position;
        for (long after = position / BLOCK * BLOCK; blocks.containsKey(after + BLOCK); after += BLOCK) {
            BitSet rest = new BitSet();
            rest.set((int) (through - after), BLOCK);
            blocks.getOrDefault(after + BLOCK, List.of()).forEach(rest::andNot);
            if (others.size() + rest.cardinality() > Portions.SIZE) {
                break;
            }
            long first = after + 1;
            rest.stream().forEach(bit -> others.add(first + bit));
            through = after + BLOCK;
        }
        return new Stretch(through, others);
    }

    private boolean hasTenants(Connection connection, long after) throws SQLException {
        List<Long> sample = LongStream.iterate(after + 1, at -> at <= after + BLOCK, at -> at + SAMPLE_EVERY)
                .boxed()
                .toList();
        return db.sql("SELECT 1 FROM waybill_log WHERE position IN ? AND {tenant source} <> ''", Sql.list(sample))
                .findsAny(connection);
    }

    private int write(Connection connection, long after) throws SQLException {
        Map<String, List<Integer>> tenants = db.sql(
                        "SELECT {tenant source}, position FROM waybill_log {index PRIMARY} WHERE position > ? AND position <= ?",
                        after,
                        after + BLOCK)
                .groups(connection, row -> Columns.text(row, 1), row -> (int) (row.getLong(2) - after - 1));
        tenants.entrySet()
                .removeIf(each -> each.getKey().isEmpty() || each.getValue().size() < BUSY);
        for (Map.Entry<String, List<Integer>> tenant : tenants.entrySet()) {
            BitSet bitmap = new BitSet();
            tenant.getValue().forEach(bitmap::set);
            db.sql(
                            """
                            INSERT INTO waybill_tenant_positions (last_position, sequenced_at, mark, bitmap)
                            VALUES (?, (SELECT sequenced_at FROM waybill_log WHERE position = ?), ?, ?)
                            {upsert last_position, mark} sequenced_at = {inserted sequenced_at}, bitmap = {inserted bitmap}""",
                            after + BLOCK,
                            after + BLOCK,
                            new TenantMark(tenant.getKey(), true).suffix(),
                            bitmap.toByteArray())
                    .execute(connection);
        }
        return tenants.size();
    }
}
