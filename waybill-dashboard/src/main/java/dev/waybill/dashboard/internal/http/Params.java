package dev.waybill.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's parameters. An empty one counts as absent, because forms send their blank fields. */
public final class Params {
    /** The parameter that every page and change takes. */
    public static final String TENANT = "tenant";

    /** ISO 8601, or a time as the pages show it. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXXXX][X][ 'UTC']")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Map<String, List<String>> values = new LinkedHashMap<>();

    /** Adds those of a query or a form. */
    public Params addEncoded(@Nullable String encoded) {
        for (String pair : encoded == null ? new String[0] : encoded.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                add(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
            }
        }
        return this;
    }

    void add(String name, String value) {
        values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }

    /** For programs: a misspelt or empty filter must not widen what a change touches. */
    public void requireOnly(Set<String> known) {
        values.forEach((name, given) -> {
            if (!known.contains(name) && !name.equals(TENANT)) {
                throw Refusal.bad("There is no parameter " + name + ". There are: "
                        + Stream.concat(known.stream(), Stream.of(TENANT))
                                .sorted()
                                .toList());
            }
            if (given.contains("")) {
                throw Refusal.bad("The parameter " + name + " is empty. Give it a value, or leave it out.");
            }
        });
    }

    /** Acting on one of several values would pass for acting on all. */
    public Optional<String> text(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw Refusal.bad("The parameter " + name + " takes only one value.");
        }
        return given.stream().findFirst();
    }

    public String textOrEmpty(String name) {
        return text(name).orElse("");
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> absent(name));
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of()).stream()
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
    }

    public boolean isOn(String name) {
        return switch (textOrEmpty(name)) {
            case "true" -> true;
            case "false", "" -> false;
            default -> throw Refusal.bad("The parameter " + name + " must be true or false.");
        };
    }

    public Optional<Long> number(String name) {
        return text(name).map(text -> wholeNumber(name, text));
    }

    public long requiredNumber(String name) {
        return number(name).orElseThrow(() -> absent(name));
    }

    public List<Long> numbers(String name) {
        return all(name).stream().map(text -> wholeNumber(name, text)).toList();
    }

    /** The size of a page. */
    public int limit() {
        long limit = number("limit").orElse(50L);
        if (limit < 1 || limit > 500) {
            throw Refusal.bad("The limit must be from 1 to 500.");
        }
        return (int) limit;
    }

    /** In UTC, unless it has an offset. */
    public Optional<Instant> time(String name) {
        try {
            return text(name).map(text -> TIME.parse(text.strip(), Instant::from));
        } catch (DateTimeException e) {
            throw Refusal.bad("The parameter " + name + " must be a time, such as 2026-01-31T09:00:00Z.");
        }
    }

    /** A link to a page, with those of these parameters that are named. */
    public Link carriedTo(String page, String... names) {
        Link link = Link.to(page);
        for (String name : names) {
            for (String value : all(name)) {
                link = link.with(name, value);
            }
        }
        return link;
    }

    private static long wholeNumber(String name, String text) {
        if (!text.strip().matches("[0-9]{1,18}")) {
            throw Refusal.bad("The parameter " + name + " must be a whole number, in digits alone.");
        }
        return Long.parseLong(text.strip());
    }

    private static Refusal absent(String name) {
        return Refusal.bad("The parameter " + name + " is missing.");
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusal.bad("A parameter has a % that is not followed by two hexadecimal digits.");
        }
    }
}
