package dev.waybill.crashtest.cluster;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Counts by name, from any thread. */
public final class Tally {

    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    public void add(String name, long amount) {
        counts.merge(name, amount, Long::sum);
    }

    public long get(String name) {
        return counts.getOrDefault(name, 0L);
    }

    public Map<String, Long> snapshot() {
        return new TreeMap<>(counts);
    }
}
