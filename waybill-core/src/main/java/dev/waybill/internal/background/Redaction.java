package dev.waybill.internal.background;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Removes sensitive values from a message. Drivers and parsers cut, escape and reformat what they quote, so looking for
 * the values would miss them. Only plain words and small numbers stay, and only if they share nothing with a value.
 */
public final class Redaction {

    private static final String REMOVED = "***";
    private static final int SHARED_RUN = 4;
    /** Beyond this, every word is taken to be shared, so that memory stays small. */
    private static final int MAX_CHARS = 100_000;

    private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9\\P{ASCII}]+");
    private static final Pattern PLAIN =
            Pattern.compile("[0-9]{1,3}|[A-Z]{1,20}|[A-Z]?[a-z]{1,20}([A-Z][a-z]{1,20}){0,4}");
    private static final Pattern NEIGHBOURS = Pattern.compile("\\*{3}(?:[^A-Za-z0-9\\n]{0,3}?\\*{3})++");
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
    private static final Pattern SEPARATORS = Pattern.compile("[^a-z0-9]+");
    private static final Pattern WORDS = Pattern.compile("[a-z]+");
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    /** The values' words, and their beginnings. */
    private final Set<String> words = new HashSet<>();

    private final Set<String> runs = new HashSet<>();
    /** The values' digits, without separators. Any stretch of them may be a part of a reformatted number or date. */
    private final StringBuilder digits = new StringBuilder();

    private final boolean tooMuch;

    public Redaction(List<String> sensitive) {
        tooMuch = sensitive.stream().mapToLong(String::length).sum() > MAX_CHARS;
        for (String value : tooMuch ? List.<String>of() : sensitive) {
            String folded = ACCENTS.matcher(Normalizer.normalize(value, Normalizer.Form.NFKD))
                    .replaceAll("")
                    .toLowerCase(Locale.ROOT);
            WORDS.matcher(folded).results().map(MatchResult::group).forEach(word -> {
                words.add(word);
                IntStream.range(1, Math.min(SHARED_RUN, word.length()))
                        .forEach(end -> words.add(word.substring(0, end)));
            });
            DIGITS.matcher(folded).results().forEach(number -> digits.append(number.group()));
            digits.append(' ');
            String joined = SEPARATORS.matcher(folded).replaceAll("");
            for (int i = 0; i + SHARED_RUN <= joined.length(); i++) {
                runs.add(joined.substring(i, i + SHARED_RUN));
            }
        }
    }

    public String apply(String message) {
        String marked = TOKEN.matcher(message).replaceAll(token -> mayStay(token.group()) ? token.group() : REMOVED);
        return NEIGHBOURS.matcher(marked).replaceAll(REMOVED);
    }

    private boolean mayStay(String token) {
        String word = token.toLowerCase(Locale.ROOT);
        if (tooMuch || !PLAIN.matcher(token).matches() || words.contains(word) || digits.indexOf(word) >= 0) {
            return false;
        }
        for (int i = 0; i + SHARED_RUN <= word.length(); i++) {
            if (runs.contains(word.substring(i, i + SHARED_RUN))) {
                return false;
            }
        }
        // A short value can be glued to another word.
        return Stream.of(token.split("(?<=[a-z])(?=[A-Z])"))
                .noneMatch(part -> words.contains(part.toLowerCase(Locale.ROOT)));
    }
}
