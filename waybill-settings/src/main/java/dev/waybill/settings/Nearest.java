package dev.waybill.settings;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a misspelt one was meant to be. */
public final class Nearest {

    private static final int MAX_LENGTH = 100;

    private Nearest() {}

    /** Case and separators do not count, and nor does up to one slip in three letters, or three in all. */
    public static Optional<String> to(String word, Collection<String> names) {
        return within(Math.min(3, Math.max(1, plain(word).length() / 3)), word, names);
    }

    /** What to say of a property that is none of these, its siblings. */
    public static String hint(String word, Collection<String> siblings) {
        return to(word, siblings)
                .map(Nearest::didYouMean)
                .orElse("There is no such property. There are: " + String.join(", ", siblings) + ".");
    }

    public static String didYouMean(String name) {
        return "There is no such property. Did you mean " + name + "?";
    }

    /**
     * For an environment variable or a system property, which is a mistake only if it is very near. WAYBILL_URL is the
     * command's, and Kubernetes sets WAYBILL_PORT for a service of that name.
     */
    public static Optional<String> toVariable(String letters, Collection<String> names) {
        return within(Math.min(2, letters.length() / 3), letters, names);
    }

    public static Optional<String> within(int slips, String word, Collection<String> names) {
        if (word.length() > MAX_LENGTH) {
            return Optional.empty();
        }
        String typed = plain(word);
        return names.stream()
                .filter(name -> slips(typed, plain(name)) <= slips)
                .min(Comparator.comparingInt(name -> slips(typed, plain(name))));
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
    }

    /**
     * Two letters that changed places are one slip. Commons Text counts so only from 1.15 on, and an application's own
     * version of it replaces ours.
     */
    private static int slips(String typed, String name) {
        int edits = LevenshteinDistance.getDefaultInstance().apply(typed, name);
        return edits == 2 && Arrays.equals(sorted(typed), sorted(name)) ? 1 : edits;
    }

    private static int[] sorted(String word) {
        return word.chars().sorted().toArray();
    }
}
