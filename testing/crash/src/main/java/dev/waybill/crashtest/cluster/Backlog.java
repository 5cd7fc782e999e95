package dev.waybill.crashtest.cluster;

import dev.waybill.WaybillException;
import dev.waybill.crashtest.check.Records;
import dev.waybill.crashtest.workload.Receiver;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Waits for delivery to catch up. It only paces the run: the checker is the judge. */
public final class Backlog {

    /** Longer than any timeout, or than a few rounds of restarts on a starved machine. It measures nothing. */
    public static final Duration PATIENCE = Duration.ofMinutes(4);

    private static final int MILLIS_BEFORE_ASKING = 3000;

    private final Cluster cluster;
    private final Operator operator;

    public Backlog(Cluster cluster, Operator operator) {
        this.cluster = cluster;
        this.operator = operator;
    }

    /**
     * True once every consumer has as many events as it is owed. False if none has got nearer for too long, or if Waybill
     * takes its work for done.
     */
    public boolean awaitEmpty() throws InterruptedException, IOException {
        Map<String, Long> before = Map.of();
        long progress = SharedClock.millis();
        while (SharedClock.millis() - progress < PATIENCE.toMillis()) {
            long began = SharedClock.millis();
            try {
                boolean done = began - progress > MILLIS_BEFORE_ASKING && operator.seesNoWork();
                Map<String, Long> missing = missing();
                if (missing.isEmpty() && before.isEmpty() && began - progress > 300) {
                    return true;
                }
                if (!missing.equals(before)) {
                    cluster.diary().note("Still owed: " + missing);
                    before = missing;
                    progress = SharedClock.millis();
                } else if (done && !missing.containsKey("billing")) {
                    // What billing lacks could still be in the broker.
                    return false;
                }
            } catch (IllegalStateException | WaybillException lostConnection) {
                cluster.databases().forEach(TestDatabase::reconnect);
            }
            // Counting a large table must not take the time that delivery needs.
            Thread.sleep(200 + 4 * (SharedClock.millis() - began));
        }
        return false;
    }

    private Map<String, Long> missing() throws IOException {
        Map<String, Long> missing = new TreeMap<>();
        for (TestDatabase database : cluster.databases()) {
            add(missing, database.rows("SELECT consumer, -count(*) FROM applied GROUP BY consumer"));
        }
        Set<String> lost =
                cluster.lostInFailover().stream().map(Records.Published::id).collect(Collectors.toSet());
        if (!lost.isEmpty() && cluster.broker().isPresent()) {
            String notOwed = "SELECT consumer, count(*) FROM applied WHERE id IN ('" + String.join("', '", lost) + "')";
            add(missing, cluster.databases().get(1).rows(notOwed + " GROUP BY consumer"));
        }
        try (Stream<String> calls = Files.lines(Receiver.fileIn(cluster.folder()))) {
            missing.put(
                    "external",
                    -calls.map(call -> call.split(" ", -1))
                            .filter(field -> field.length > 2)
                            .map(field -> field[1])
                            .filter(id -> !lost.contains(id))
                            .distinct()
                            .count());
        }
        add(missing, cluster.databases().get(0).rows("SELECT owed_to, count(*) FROM published GROUP BY owed_to"));
        missing.values().removeIf(count -> count <= 0);
        return missing;
    }

    private static void add(Map<String, Long> counts, List<String> rows) {
        for (String row : rows) {
            String[] field = row.split(" ", -1);
            for (String consumer : field[0].split(",", -1)) {
                counts.merge(consumer, Long.parseLong(field[1]), Long::sum);
            }
        }
    }
}
