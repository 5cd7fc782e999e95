package dev.waybill.internal.store;

import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.SealedTypeStore.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Paths that keep a value from hiding in a payload of the wrong shape. {@code waybill_publish} refuses a payload in
 * which any path finds something other than null or an envelope. So for each place on the way to a sensitive value,
 * a path finds the shape that no version of the type's marks expects there. Where both shapes are expected, both are
 * followed as a node would: a lone value as an array's first item, and each item as the object.
 *
 * @param anArray appended to a path, finds something if the value there is an array with content
 * @param anObject the same for an object
 */
public record ShapeChecks(String anArray, String anObject) {

    /** Parts the values' own paths from the checks. It is a path too, since each line must be. */
    static final String HEADING = "\n$.\"#shapes\"";

    private static final Pattern STEP = Pattern.compile("\\.\"[^\"]*\"|\\.\\*|\\[[^]]*]");
    private static final Pattern FIRST_ITEMS = Pattern.compile("^(\\[[0*]])+");
    private static final String EACH_ITEM = "[*]";

    /** The entries to write: new ones with revision 0, and stored ones whose paths change. */
    public List<Entry> changes(List<Entry> stored, List<Entry> added) {
        List<Entry> all = new ArrayList<>(stored);
        added.stream()
                .filter(entry -> stored.stream().noneMatch(entry::hasSameMarks))
                .forEach(entry -> all.add(new Entry(0, entry.type(), entry.fields(), entry.paths())));
        Map<String, List<String>> expected = new HashMap<>();
        all.forEach(entry -> expected.computeIfAbsent(entry.type(), type -> new ArrayList<>())
                .addAll(routes(entry)));
        return all.stream()
                .map(entry -> withChecks(entry, expected.getOrDefault(entry.type(), List.of())))
                .filter(entry -> !stored.contains(entry))
                .toList();
    }

    private Entry withChecks(Entry entry, List<String> expected) {
        List<String> routes = routes(entry);
        if (routes.isEmpty()) {
            return entry;
        }
        List<String> own = routes.stream().map(route -> "$" + route).toList();
        Set<String> checks = new LinkedHashSet<>();
        collect("$", routes, expected, checks);
        own.forEach(checks::remove);
        String paths = String.join("\n", own)
                + HEADING
                + checks.stream().map(check -> "\n" + check).collect(joining());
        return new Entry(entry.revision(), entry.type(), entry.fields(), paths);
    }

    /** A route is the steps from a place to a sensitive value. These start at the payload. */
    private static List<String> routes(Entry entry) {
        return Objects.requireNonNullElse(entry.paths(), "")
                .lines()
                .takeWhile(line -> !line.equals(HEADING.strip()))
                .map(line -> line.replaceFirst("^\\$", ""))
                .toList();
    }

    /** The routes are one version's, and those expected are every version's. */
    private void collect(String place, List<String> routes, List<String> expected, Set<String> checks) {
        if (routes.contains("")) {
            checks.add(place);
        } else {
            collectForLoneValue(place, routes, expected, checks);
            collectForArray(place, routes, expected, checks);
        }
    }

    private void collectForLoneValue(String place, List<String> routes, List<String> expected, Set<String> checks) {
        // Every database takes what is not an array for its own first item.
        routes.stream()
                .filter(FIRST_ITEMS.asMatchPredicate())
                .forEach(route -> checks.add(place + route.replace('*', '0')));
        if (starting(".", expected).isEmpty()) {
            checks.add(place + anObject);
        } else {
            descend(place, starting(".", unwrapped(routes)), starting(".", unwrapped(expected)), checks);
        }
    }

    private void collectForArray(String place, List<String> routes, List<String> expected, Set<String> checks) {
        if (starting("[", expected).isEmpty()) {
            checks.add(place + anArray);
        } else {
            descend(place, wrapped(routes), wrapped(expected), checks);
        }
    }

    private void descend(String place, List<String> routes, List<String> expected, Set<String> checks) {
        for (String step :
                routes.stream().map(ShapeChecks::firstStep).distinct().toList()) {
            collect(place + step, after(step::equals, routes), after(other -> overlap(step, other), expected), checks);
        }
    }

    private static boolean overlap(String step, String other) {
        return step.equals(other) || step.contains("*") || other.contains("*");
    }

    private static List<String> unwrapped(List<String> routes) {
        return routes.stream()
                .map(route -> FIRST_ITEMS.matcher(route).replaceFirst(""))
                .toList();
    }

    private static List<String> wrapped(List<String> routes) {
        return starting(
                "[",
                routes.stream()
                        .map(route -> route.startsWith(".") ? EACH_ITEM + route : route)
                        .toList());
    }

    private static List<String> starting(String prefix, List<String> routes) {
        return routes.stream().filter(route -> route.startsWith(prefix)).toList();
    }

    private static List<String> after(Predicate<String> step, List<String> routes) {
        return routes.stream()
                .filter(route -> step.test(firstStep(route)))
                .map(route -> route.substring(firstStep(route).length()))
                .toList();
    }

    private static String firstStep(String route) {
        Matcher step = STEP.matcher(route);
        return step.lookingAt() ? step.group() : route;
    }
}
