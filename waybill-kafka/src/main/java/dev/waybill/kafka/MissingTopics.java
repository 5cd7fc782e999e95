package dev.waybill.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Since when topics have been missing. One that the broker creates on first use is missing for a moment too. */
final class MissingTopics {

    private static final Duration GRACE = Duration.ofSeconds(1);
    private static final int MAX_REMEMBERED = 10_000;

    private final Map<String, Long> since = new ConcurrentHashMap<>();

    /** Notes that the topic is missing, and says whether it has had its time to appear. */
    boolean staysMissing(String topic) {
        if (since.size() > MAX_REMEMBERED) {
            since.clear();
        }
        long now = System.nanoTime();
        return now - since.computeIfAbsent(topic, first -> now) >= GRACE.toNanos();
    }

    boolean contains(String topic) {
        return since.containsKey(topic);
    }

    void found(String topic) {
        since.remove(topic);
    }
}
