package dev.waybill.internal.store.postgres;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toCollection;

import dev.waybill.internal.store.Inventory;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the locks that a migration must take before it begins. */
final class MigrationLocks {

    record Lock(String table, String mode) {}

    private static final Pattern KEEPS_ALL_OUT = Pattern.compile("\\b(?:ALTER|DROP) TABLE\\s+(waybill_\\w+)");

    private static final Pattern KEEPS_WRITERS_OUT =
            Pattern.compile("(?:\\bREFERENCES|\\b(?:INDEX|TRIGGER)\\b[^;]*?\\bON)\\s+(waybill_\\w+)");

    /** The order in which lanes, publishers and the sequencer take them. Other tables come last. */
    private static final List<String> ORDER = List.of(
            "waybill_cursor",
            "waybill_subscription",
            "waybill_pending",
            "waybill_installation",
            "waybill_claim",
            "waybill_accepted_version",
            "waybill_scheduled",
            "waybill_key",
            "waybill_outbox");

    private MigrationLocks() {}

    /** Takes the SQL of the earlier migrations and of this one as it is written, for {@code waybill_} names. */
    static List<Lock> of(String earlier, String migration) {
        Set<String> existing = Inventory.of(earlier).tables();
        Set<String> altered = tables(KEEPS_ALL_OUT, migration);
        return Stream.concat(altered.stream(), tables(KEEPS_WRITERS_OUT, migration).stream())
                .filter(existing::contains)
                .distinct()
                .sorted(comparingInt(table -> ORDER.contains(table) ? ORDER.indexOf(table) : ORDER.size()))
                .map(table -> new Lock(table, altered.contains(table) ? "ACCESS EXCLUSIVE" : "SHARE ROW EXCLUSIVE"))
                .toList();
    }

    private static Set<String> tables(Pattern statement, String sql) {
        return statement.matcher(sql).results().map(found -> found.group(1)).collect(toCollection(TreeSet::new));
    }
}
