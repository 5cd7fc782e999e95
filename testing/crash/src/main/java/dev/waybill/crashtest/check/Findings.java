package dev.waybill.crashtest.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the checker found. */
public final class Findings {

    private static final int EXAMPLES_OF_EACH = 5;

    private final Map<Violation, Long> counts = new EnumMap<>(Violation.class);
    private final List<String> examples = new ArrayList<>();
    private final Map<String, Long> delivered = new TreeMap<>();
    private long repeatedCalls;
    private long excused;
    private long erasures;
    private long openedValues;
    private long lateNulls;

    Findings() {}

    void add(Violation violation, String example) {
        if (counts.merge(violation, 1L, Long::sum) <= EXAMPLES_OF_EACH) {
            examples.add(violation + ": " + example);
        }
    }

    void addDelivery(String consumer) {
        delivered.merge(consumer, 1L, Long::sum);
    }

    void addRepeatedCall() {
        repeatedCalls++;
    }

    void addExcused() {
        excused++;
    }

    void addErasure() {
        erasures++;
    }

    void addOpenedValue() {
        openedValues++;
    }

    void addLateNull() {
        lateNulls++;
    }

    /** Those that destroyed a person's keys, and that no failover can have taken back. */
    public long erasures() {
        return erasures;
    }

    /** Readings that gave a person's value, and were allowed to. */
    public long openedValues() {
        return openedValues;
    }

    /** Readings that came after an erasure and had to give null, as they did. */
    public long lateNulls() {
        return lateNulls;
    }

    /** Arrivals outside the publishers' database of events that an asynchronous failover lost, which is allowed. */
    public long excused() {
        return excused;
    }

    public long count(Violation violation) {
        return counts.getOrDefault(violation, 0L);
    }

    /** The kinds that occurred. */
    public Set<Violation> violations() {
        return Set.copyOf(counts.keySet());
    }

    public List<String> examples() {
        return List.copyOf(examples);
    }

    /** How many different events each consumer got. */
    public Map<String, Long> delivered() {
        return Collections.unmodifiableMap(delivered);
    }

    /** Outside calls that came again under the same idempotency key, which is allowed. */
    public long repeatedCalls() {
        return repeatedCalls;
    }
}
