package dev.waybill.internal.store;

import static java.util.stream.Collectors.toCollection;

import java.util.Collections;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the tables, and of the functions or procedures, that migrations leave behind. */
public record Inventory(Set<String> tables, Set<String> routines) {

    private static final Pattern CHANGE = Pattern.compile(
            "^(CREATE|DROP) (?:OR REPLACE )?(TABLE|FUNCTION|PROCEDURE) (?:IF (?:NOT )?EXISTS )?waybill_(\\w+)",
            Pattern.MULTILINE);

    /** Takes the migrations' SQL as it is written, for {@code waybill_} names. */
    public static Inventory of(String sql) {
        SortedSet<String> tables = new TreeSet<>();
        SortedSet<String> routines = new TreeSet<>();
        Matcher change = CHANGE.matcher(sql);
        while (change.find()) {
            Set<String> names = change.group(2).equals("TABLE") ? tables : routines;
            if (change.group(1).equals("CREATE")) {
                names.add("waybill_" + change.group(3));
            } else {
                names.remove("waybill_" + change.group(3));
            }
        }
        return new Inventory(Collections.unmodifiableSet(tables), Collections.unmodifiableSet(routines));
    }

    public Inventory withPrefix(String prefix) {
        return new Inventory(renamed(tables, prefix), renamed(routines, prefix));
    }

    public boolean isEmpty() {
        return tables.isEmpty() && routines.isEmpty();
    }

    private static Set<String> renamed(Set<String> names, String prefix) {
        return names.stream()
                .map(name -> prefix + name.substring("waybill_".length()))
                .collect(toCollection(TreeSet::new));
    }
}
