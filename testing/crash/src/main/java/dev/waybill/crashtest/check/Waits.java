package dev.waybill.crashtest.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How long delivery took to resume after a fault. */
public final class Waits {

    private Waits() {}

    /**
     * For each consumer, the longest that an event waited for its first delivery between two times. A wait counts from
     * the event's publishing or from the first time, whichever is later.
     *
     * @param exceptKey a key whose events are meant to wait
     */
    public static Map<String, Long> longest(Records records, long from, long until, String exceptKey) {
        Map<String, Long> publishedAt = new HashMap<>();
        records.published().stream()
                .filter(event -> event.at() <= until && !event.key().equals(exceptKey))
                .forEach(event -> publishedAt.put(event.id(), event.at()));
        Set<String> seen = new HashSet<>();
        Map<String, Long> longest = new TreeMap<>();
        Stream.concat(records.applied().stream(), records.calls().stream()).forEachOrdered(effect -> {
            Long published = publishedAt.get(effect.id());
            boolean first = published != null && seen.add(effect.consumer() + " " + effect.id());
            if (published != null && first && effect.at() >= from && effect.at() <= until) {
                longest.merge(effect.consumer(), effect.at() - Math.max(from, published), Math::max);
            }
        });
        return longest;
    }
}
