package dev.waybill.spring.config;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds what a misspelt name was meant to be. */
final class Spelling {

    private Spelling() {}

    /** Within two edits, or fewer for a short name. */
    static Optional<String> nearest(String typed, Collection<String> names) {
        String word = letters(typed);
        for (int edits = 0; edits <= Math.min(2, word.length() / 3); edits++) {
            for (String name : names) {
                if (isWithin(edits, word, letters(name))) {
                    return Optional.of(name);
                }
            }
        }
        return Optional.empty();
    }

    static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** An edit adds, drops or changes a letter, or swaps two neighbours. */
    private static boolean isWithin(int edits, String one, String other) {
        int first = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        if (first < 0 || edits == 0) {
            return first < 0;
        }
        String a = one.substring(first);
        String b = other.substring(first);
        if (a.isEmpty() || b.isEmpty()) {
            return a.length() + b.length() <= edits;
        }
        boolean swapped = a.length() > 1 && b.startsWith("" + a.charAt(1) + a.charAt(0));
        return isWithin(edits - 1, a.substring(1), b)
                || isWithin(edits - 1, a, b.substring(1))
                || isWithin(edits - 1, a.substring(1), b.substring(1))
                || (swapped && isWithin(edits - 1, a.substring(2), b.substring(2)));
    }
}
