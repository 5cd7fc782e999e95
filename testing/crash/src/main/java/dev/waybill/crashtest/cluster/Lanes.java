package dev.waybill.crashtest.cluster;

import dev.waybill.testing.TestDatabase;
import java.util.HashSet;
import java.util.Set;

/** Watches the shop's lanes split and merge, in Waybill's own table. What comes and goes between two looks is missed. */
final class Lanes {

    private record Lane(String listener, String firstBucket) {}

    private final Cluster cluster;
    private final TestDatabase shop;
    private Set<Lane> seen = Set.of();
    private int seenAfterFailovers = -1;

    Lanes(Cluster cluster) {
        this.cluster = cluster;
        this.shop = cluster.databases().get(0);
    }

    /** Counts, for each listener, the lanes that nodes have split off or merged away since the last look. */
    void count() {
        int failovers = cluster.failovers();
        Set<Lane> all = new HashSet<>();
        Set<Lane> splitOff = new HashSet<>();
        for (String row : shop.rows("SELECT s.name, c.first_bucket, CASE WHEN c.split_off THEN 1 ELSE 0 END"
                + " FROM waybill_cursor c JOIN waybill_subscription s ON s.id = c.subscription_id")) {
            String[] field = row.split(" ", -1);
            all.add(new Lane(field[0], field[1]));
            if (field[2].equals("1")) {
                splitOff.add(new Lane(field[0], field[1]));
            }
        }
        // A split that a failover has undone is no merge.
        if (cluster.failovers() == seenAfterFailovers) {
            countMissing("splits", splitOff, seen);
            countMissing("merges", seen, all);
        }
        seen = all;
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
