package dev.waybill.webhook;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Makes what an endpoint said safe to log and store. Error pages like to echo the request, tokens included. */
final class Quoter {

    private static final int MAX_CHARS = 200;
    private static final int MAX_CAUSES = 4;

    /** Hiding anything shorter would mangle ordinary words. */
    private static final int MIN_SECRET_CHARS = 6;

    private final List<String> secrets = new ArrayList<>();

    /** Each text is hidden whole and by its parts, so that {@code Bearer abc} also hides {@code abc}. */
    Quoter(Collection<String> sensitive) {
        for (String text : sensitive) {
            secrets.add(text);
            for (String part : text.split("[ /?&=:;,]", -1)) {
                secrets.add(part);
                secrets.add(Percent.strict(part));
                if (part.matches("(?s)([^%]++|%\\p{XDigit}{2})*+")) {
                    secrets.add(Percent.decode(part));
                }
            }
        }
        secrets.removeIf(secret -> secret.length() < MIN_SECRET_CHARS);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
    }

    String hide(String text) {
        String hidden = text;
        for (String secret : secrets) {
            hidden = hidden.replace(secret, "***");
        }
        return hidden;
    }

    String quote(String text) {
        String hidden = hide(text);
        StringBuilder quoted = new StringBuilder("\"");
        hidden.codePoints().limit(MAX_CHARS).forEach(c -> quoted.append(printable(c)));
        return quoted.append(hidden.codePointCount(0, hidden.length()) > MAX_CHARS ? "\"..." : "\"")
                .toString();
    }

    /** Stands in for the error as a cause: the HTTP client's messages hold what it could not parse, as it came. */
    String describe(Throwable error) {
        StringJoiner text = new StringJoiner(", from ");
        String previous = null;
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            String line = cause.getClass().getSimpleName()
                    + (cause.getMessage() == null ? "" : " " + quote(cause.getMessage()));
            if (!line.equals(previous)) {
                text.add(line);
            }
            previous = line;
        }
        return text.toString();
    }

    private static String printable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> String.format("\\u%04x", c);
            default -> c == '"' || c == '\\' ? "\\" + Character.toString(c) : Character.toString(c);
        };
    }
}
