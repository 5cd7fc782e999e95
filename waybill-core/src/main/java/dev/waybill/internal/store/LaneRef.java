package dev.waybill.internal.store;

import java.util.List;

/**
 * A lane as one node addresses it.
 *
 * @param patterns the types that the node can handle
 * @param ordered whether a parked event holds back its key
 */
public record LaneRef(int subscription, int firstBucket, List<String> patterns, boolean ordered) {}
