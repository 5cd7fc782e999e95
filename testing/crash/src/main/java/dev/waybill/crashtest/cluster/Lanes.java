package dev.waybill.crashtest.cluster;

import dev.waybill.testing.TestDatabase;
import java.util.HashSet;
import java.util.Set;

/** Watches the shop's lanes split and merge, in Waybill's own table. What comes and goes between two looks is missed. */
final class Lanes {

    /** The tenant is empty for a shared lane. A number that one tenant has given back may go to another. */
    private record Lane(String listener, String tenant, String number) {}

    private record Look(Set<Lane> all, Set<Lane> splitOff, Set<Lane> tenants) {
        Look() {
            this(new HashSet<>(), new HashSet<>(), new HashSet<>());
        }
    }

    private final Cluster cluster;
    private final TestDatabase shop;
    private Look seen = new Look();
    private int seenAfterFailovers = -1;

    Lanes(Cluster cluster) {
        this.cluster = cluster;
        this.shop = cluster.databases().get(0);
    }

    /**
     * Counts, for each listener, the lanes that nodes have split off or merged away since the last look, and the tenants
     * that have got lanes of their own or given the last one back.
     */
    void count() {
        int failovers = cluster.failovers();
        Look now = new Look();
        for (String row : shop.rows("SELECT s.name, c.tenant, c.first_bucket, CASE WHEN c.split_off THEN 1 ELSE 0 END"
                + " FROM waybill_cursor c JOIN waybill_subscription s ON s.id = c.subscription_id")) {
            String[] field = row.split(" ", -1);
            Lane lane = new Lane(field[0], field[1], field[2]);
            now.all().add(lane);
            if (field[3].equals("1")) {
                now.splitOff().add(lane);
            }
            if (!lane.tenant().isEmpty()) {
                now.tenants().add(new Lane(lane.listener(), lane.tenant(), "any"));
            }
        }
        // A split that a failover has undone is no merge.
        if (cluster.failovers() == seenAfterFailovers) {
            countMissing("splits", now.splitOff(), seen.all());
            countMissing("merges", seen.splitOff(), now.all());
            countMissing("tenantSplits", now.tenants(), seen.tenants());
            countMissing("tenantMerges", seen.tenants(), now.tenants());
        }
        seen = now;
        seenAfterFailovers = failovers;
    }

    /** Spares the minute for which a slow lane stays split. One row at a time, which can deadlock with nothing. */
    long allowMerges() {
        long allowed = 0;
        for (String row :
                shop.rows("SELECT subscription_id, first_bucket FROM waybill_cursor WHERE slow_until IS NOT NULL")) {
            String[] field = row.split(" ", -1);
            shop.execute(
                    "UPDATE waybill_cursor SET slow_until = NULL WHERE subscription_id = ? AND first_bucket = ?",
                    Integer.valueOf(field[0]),
                    Integer.valueOf(field[1]));
            allowed++;
        }
        return allowed;
    }

    private void countMissing(String what, Set<Lane> lanes, Set<Lane> from) {
        for (Lane lane : lanes) {
            if (!from.contains(lane)) {
                cluster.activity().add(what, 1);
                cluster.activity().add(what + "." + lane.listener(), 1);
            }
        }
    }
}
