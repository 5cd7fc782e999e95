package dev.waybill.internal.store;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the cause of an error from what differs between its events. */
final class ErrorGroups {

    private static final int MOST_CHARACTERS = 300;

    private static final Pattern EXCEPTION = Pattern.compile("(?:[a-z]\\w*+\\.)++[A-Z][\\w$]*+");

    /** An apostrophe inside a word neither opens nor closes a quotation. The line may have been cut inside one. */
    private static final String QUOTED = "\"[^\"]*+\"?|`[^`]*+`|'.*?(?:'(?![\\p{L}\\d])|$)";

    /** What names a cause, although it has digits or quotes. */
    private static final String KEPT = String.join(
            "|",
            "https?://[^/\\s\"']++",
            "[1-5]\\d\\d\\b(?<=(?i:answered|status|(?:status|response) code|http|http/\\d\\.\\d)[ :=]{1,2}...)",
            // As Spring's and Feign's clients begin their messages.
            "[45]\\d\\d(?= [A-Z][A-Za-z])(?<=: \\[?...)",
            "[0-9A-Z]{3,5}\\b(?<=(?i:sql ?state|error code)[ :=\\[]{1,2}\\w{3,5})",
            "(?=[\"'`])(?<=(?i:relation|table|column|constraint|schema|function|procedure|' for key) )(?:" + QUOTED
                    + ")");

    /** A quoted value, a UUID, or a word with a digit, such as a number or an id. */
    private static final String MASKED = String.join(
            "|",
            QUOTED,
            "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
            "[A-Za-z]*+\\d[A-Za-z\\d]*+(?:[.,]\\d++)*+");

    private static final Pattern PART = Pattern.compile("(?<![A-Za-z\\d])(?:(" + KEPT + ")|" + MASKED + ")");

    private ErrorGroups() {}

    /** An error's first line. If that is only a remark before the exception, the next line belongs to it. */
    static String headline(String error) {
        List<String> lines = error.lines().limit(2).toList();
        boolean remark = lines.size() == 2
                && !EXCEPTION.matcher(lines.get(0)).lookingAt()
                && EXCEPTION.matcher(lines.get(1)).lookingAt();
        return String.join(" ", remark || lines.isEmpty() ? lines : lines.subList(0, 1));
    }

    /** The headline, with # for each value. */
    static String of(String error) {
        String line = headline(error);
        Matcher exception = EXCEPTION.matcher(line);
        Matcher part = PART.matcher(line).useTransparentBounds(true);
        int at = exception.lookingAt() ? exception.end() : 0;
        StringBuilder masked = new StringBuilder().append(line, 0, at);
        while (at < line.length()) {
            int end = at;
            while (end < line.length() && isLetter(line.charAt(end))) {
                end++;
            }
            // Trying the pattern at every plain word would take most of the time.
            if (end < line.length()
                    && mayBelongToPart(line.charAt(end))
                    && part.region(at, line.length()).lookingAt()) {
                masked.append(part.group(1) == null ? "#" : part.group());
                at = part.end();
            } else {
                end = Math.max(end, at + 1);
                masked.append(line, at, end);
                at = end;
            }
        }
        String group = masked.toString();
        return group.codePointCount(0, group.length()) <= MOST_CHARACTERS
                ? group
                : group.substring(0, group.offsetByCodePoints(0, MOST_CHARACTERS));
    }

    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    private static boolean mayBelongToPart(char c) {
        return (c >= '0' && c <= '9') || "\"'`-:".indexOf(c) >= 0;
    }
}
