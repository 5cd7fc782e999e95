package dev.waybill.internal.check;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {

    private Spelling() {}

    /** There must be at least one valid name. */
    public static String nearest(String given, Collection<String> valid) {
        String lower = given.toLowerCase(Locale.ROOT);
        return Collections.min(valid, Comparator.comparingInt(name -> edits(lower, name.toLowerCase(Locale.ROOT))));
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
