package dev.waybill.internal.store.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts a list into portions that one statement can take. */
public final class Portions {

    public static final int SIZE = 1000;

    private Portions() {}

    public static <T> List<List<T>> of(List<T> all) {
        return of(all, SIZE);
    }

    public static <T> List<List<T>> of(List<T> all, int items) {
        return of(all, items, item -> 0, 1);
    }

    /** Each has at most so many items, and more than one only within so many bytes. */
    public static <T> List<List<T>> of(List<T> all, int items, ToLongFunction<T> size, long bytes) {
        List<List<T>> portions = new ArrayList<>();
        int from = 0;
        long taken = 0;
        for (int i = 0; i < all.size(); i++) {
            long own = size.applyAsLong(all.get(i));
            if (i > from && (i - from == items || taken + own > bytes)) {
                portions.add(all.subList(from, i));
                from = i;
                taken = 0;
            }
            taken += own;
        }
        if (from < all.size()) {
            portions.add(all.subList(from, all.size()));
        }
        return portions;
    }
}
