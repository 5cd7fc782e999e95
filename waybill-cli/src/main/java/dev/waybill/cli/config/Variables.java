package dev.waybill.cli.config;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces <code>${NAME}</code> and <code>${NAME:-default}</code> in one value. What it puts in is not read again. */
final class Variables {

    /** A default may be a template such as <code>events.{module}</code>, which the usual substitutors cut short. */
    private static final String DEFAULT = "[^{}]*+(?:(?<!\\$)\\{[^{}]*+}[^{}]*+)*+";

    /** An escape, or an opening with what follows it, if that is well formed. */
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)(?::-(" + DEFAULT + "))?})?");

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
        Set<String> unset = new LinkedHashSet<>();
        String result = REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(lookUp(found, unset)));
        if (!unset.isEmpty()) {
            String names = String.join(" and ", unset);
            throw new IllegalArgumentException(
                    unset.size() == 1
                            ? "The environment variable " + names + " is not set."
                            : "The environment variables " + names + " are not set.");
        }
        return result;
    }

    /** Puts the variables' names back into a message, since any of their values may be a secret in the wrong place. */
    String hide(String message) {
        String hidden = message;
        for (Map.Entry<String, String> used : usedNames.entrySet()) {
            hidden = hidden.replace(used.getKey(), "${" + used.getValue() + "}");
        }
        return hidden;
    }

    private String lookUp(MatchResult reference, Set<String> unset) {
        if (reference.group().equals("$${")) {
            return "${";
        }
        String name = reference.group(1);
        if (name == null) {
            throw new IllegalArgumentException(
                    "A variable is written ${NAME} or ${NAME:-default}, with no variable inside. For a plain ${, write $${.");
        }
        String value = environment.getOrDefault(name, "");
        if (value.isEmpty() && reference.group(2) != null) {
            return reference.group(2);
        }
        if (!environment.containsKey(name)) {
            unset.add(name);
        }
        if (value.strip().length() >= MIN_HIDDEN) {
            usedNames.put(value.strip(), name);
        }
        return value;
    }
}
