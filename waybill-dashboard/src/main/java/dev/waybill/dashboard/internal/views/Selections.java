package dev.waybill.dashboard.internal.views;

import dev.waybill.Failures;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Params;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The parameters that select FAILED events, which are the same for looking and for changing. */
public final class Selections {
    private static final List<String> FILTERS =
            List.of("subscription", "group", "error", "type", "id", "since", "before", "position");

    private Selections() {}

    public static Set<String> parameters(String... more) {
        Set<String> names = new HashSet<>(FILTERS);
        names.addAll(List.of(more));
        return names;
    }

    public static boolean any(Params params) {
        return FILTERS.stream().anyMatch(name -> !params.all(name).isEmpty());
    }

    /** A link to a page with the same selection, but for the filters that the caller will set. */
    public static Link carried(Params params, String page, String... leftOut) {
        return params.carriedTo(
                page,
                FILTERS.stream()
                        .filter(name -> !List.of(leftOut).contains(name))
                        .toArray(String[]::new));
    }

    public static Failures read(Params params) {
        Failures selection = params.text("subscription").map(Failures::of).orElseGet(Failures::all);
        selection = params.text("group").map(selection::inGroup).orElse(selection);
        selection = params.text("error").map(selection::errorContains).orElse(selection);
        selection =
                params.text("type").map(String::strip).map(selection::ofType).orElse(selection);
        selection = params.text("id").map(selection::withId).orElse(selection);
        selection = params.time("since").map(selection::failedSince).orElse(selection);
        selection = params.time("before").map(selection::failedBefore).orElse(selection);
        List<Long> positions = params.numbers("position");
        return positions.isEmpty() ? selection : selection.at(positions);
    }
}
