package dev.waybill.crashtest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The outcome of a run. The names are those of the JSON.
 *
 * @param server its version, and the settings that make commits durable, as the server gives them
 * @param published events that committed
 * @param singleEventDeliveries to listeners that give each event a transaction of its own
 * @param lostInFailover events that had committed, and that an asynchronous failover took back
 * @param excused arrivals of those events outside the shop's database
 * @param faults those that landed
 * @param erasures those that destroyed a person's keys, and that no failover can have taken back
 * @param openedValues readings that rightly gave a person's value
 * @param lateNulls readings that came after an erasure and had to give null, as they did
 * @param resumeMillis for each kind that was timed, the longest that any event waited
 * @param problems the first violations of each kind, and whatever else fails the run
 */
record Report(
        boolean passed,
        String command,
        String server,
        long elapsedSeconds,
        long published,
        long singleEventDeliveries,
        long faults,
        long lostInFailover,
        long excused,
        long lost,
        long vanished,
        long phantom,
        long wrongTenant,
        long duplicated,
        long outOfOrder,
        long unbalanced,
        long valueLost,
        long openedAfterErasure,
        long erasures,
        long openedValues,
        long lateNulls,
        long repeatedCalls,
        Map<String, Long> delivered,
        Map<String, Long> faultsByKind,
        Map<String, Long> resumeMillis,
        Map<String, Map<String, Long>> resumeMillisByConsumer,
        Map<String, Long> activity,
        List<String> problems) {

    void printJson(PrintWriter out) throws JsonProcessingException {
        out.println(new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(this));
    }

    void print(PrintWriter out) {
        out.println(command);
        out.println(server);
        out.printf(Locale.ROOT, "%n%-20s %7s %16s%n", "Fault", "Landed", "Resumed within");
        faultsByKind.forEach((kind, count) -> {
            Long millis = resumeMillis.get(kind);
            String resumed = millis == null ? "not timed" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
            out.printf(Locale.ROOT, "%-20s %7d %16s%n", kind, count, resumed);
        });
        out.printf(Locale.ROOT, "%nDelivered: %s%nMeanwhile: %s%n%n", list(delivered), list(activity));
        out.printf(Locale.ROOT, "%,d events and %,d faults in %d s.%n", published, faults, elapsedSeconds);
        out.printf(Locale.ROOT, "%,d deliveries to listeners that take one event at a time.%n", singleEventDeliveries);
        out.printf(
                Locale.ROOT,
                "%,d erasures. %,d readings gave a person's value, and %,d that came after an erasure gave null.%n",
                erasures,
                openedValues,
                lateNulls);
        if (lostInFailover > 0) {
            out.printf(
                    Locale.ROOT,
                    "Asynchronous failovers took back %,d events, after %,d arrivals of them outside.%n",
                    lostInFailover,
                    excused);
        }
        out.printf(
                Locale.ROOT,
                "Lost %d, vanished %d, phantom %d, wrong tenant %d, duplicated %d, out of order %d, accounts unbalanced %d.%n",
                lost,
                vanished,
                phantom,
                wrongTenant,
                duplicated,
                outOfOrder,
                unbalanced);
        out.printf(Locale.ROOT, "People's values lost %d, opened after erasure %d.%n", valueLost, openedAfterErasure);
        problems.forEach(out::println);
        out.println(passed ? "PASSED" : "FAILED");
    }

    private static String list(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> String.format(Locale.ROOT, "%s %,d", count.getKey(), count.getValue()))
                .collect(Collectors.joining(", "));
    }
}
