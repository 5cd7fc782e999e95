package dev.waybill.dashboard.internal.views;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** A page of a list. It asks for one more than it shows, so that the last page has no link to an empty one. */
record Paged<T>(List<T> items, long next) {
    static <T> Paged<T> read(Visit visit, IntFunction<List<T>> reader, ToLongFunction<T> place) {
        int limit = visit.params().limit();
        List<T> found = reader.apply(limit + 1);
        return found.size() <= limit
                ? new Paged<>(found, 0)
                : new Paged<>(found.subList(0, limit), place.applyAsLong(found.get(limit - 1)));
    }
}
