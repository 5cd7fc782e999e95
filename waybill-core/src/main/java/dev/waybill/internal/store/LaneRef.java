package dev.waybill.internal.store;

import java.util.List;

/**
 * A lane as one node addresses it.
 *
 * @param number its first bucket, to which a tenant's own lane adds a multiple of 1,024 that stands for that tenant
 * @param patterns the types that the node can handle
 * @param ordered whether a parked event holds back its key
 */
public record LaneRef(int subscription, int number, List<String> patterns, boolean ordered) {

    public int firstBucket() {
        return BucketRange.firstOf(number);
    }

    /** Whether it is for the tenants that have no lane of their own, and for events without a tenant. */
    public boolean isShared() {
        return number == firstBucket();
    }
}
