package dev.waybill.cli.config;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Replaces <code>${NAME}</code> and <code>${NAME:-default}</code> in one value. What it puts in is not read again. */
final class Variables {

    private static final String OPEN = "${";
    private static final String ESCAPED = "$${";
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    /** Shorter values turn up in sentences by chance. */
    private static final int MIN_HIDDEN = 6;

    private final Map<String, String> environment;
    private final Map<String, String> usedNames =
            new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    Variables(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Throws an {@link IllegalArgumentException} that names every unset variable. */
    String expand(String text) {
        StringBuilder result = new StringBuilder();
        Set<String> unset = new LinkedHashSet<>();
        int at = 0;
        while (at < text.length()) {
            if (text.startsWith(ESCAPED, at)) {
                result.append(OPEN);
                at += ESCAPED.length();
            } else if (text.startsWith(OPEN, at)) {
                int close = closingBrace(text, at + OPEN.length());
                result.append(lookUp(text.substring(at + OPEN.length(), close), unset));
                at = close + 1;
            } else {
                result.append(text.charAt(at++));
            }
        }
        if (!unset.isEmpty()) {
            String names = String.join(" and ", unset);
            throw new IllegalArgumentException(
                    unset.size() == 1
                            ? "The environment variable " + names + " is not set."
                            : "The environment variables " + names + " are not set.");
        }
        return result.toString();
    }

    /** Puts the variables' names back into a message, since any of their values may be a secret in the wrong place. */
    String hide(String message) {
        String hidden = message;
        for (Map.Entry<String, String> used : usedNames.entrySet()) {
            hidden = hidden.replace(used.getKey(), OPEN + used.getValue() + "}");
        }
        return hidden;
    }

    private String lookUp(String reference, Set<String> unset) {
        String[] halves = reference.split(":-", 2);
        if (!NAME.matcher(halves[0]).matches() || reference.contains(OPEN)) {
            throw malformed();
        }
        String value = environment.get(halves[0]);
        if (halves.length == 2 && (value == null || value.isEmpty())) {
            return halves[1];
        }
        if (value == null) {
            unset.add(halves[0]);
            return "";
        }
        if (value.strip().length() >= MIN_HIDDEN) {
            usedNames.put(value.strip(), halves[0]);
        }
        return value;
    }

    /** Counts braces, because a default may be a template such as <code>events.{module}</code>. */
    private static int closingBrace(String text, int from) {
        int depth = 1;
        for (int at = from; at < text.length(); at++) {
            if (text.charAt(at) == '{') {
                depth++;
            } else if (text.charAt(at) == '}' && --depth == 0) {
                return at;
            }
        }
        throw malformed();
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "A variable is written ${NAME} or ${NAME:-default}, with no variable inside. For a plain ${, write $${.");
    }
}
