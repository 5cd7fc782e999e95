package dev.waybill.internal.store.jdbc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement, or a part of one, with the values of its question marks. */
public sealed class Sql permits Query {

    public static final Sql TRUE = of("TRUE");
    public static final Sql FALSE = of("FALSE");

    final String text;
    final List<@Nullable Object> values;

    Sql(String text, List<@Nullable Object> values) {
        this.text = text;
        this.values = values;
    }

    /** A value that is itself {@code Sql} takes its question mark's place. So does a null, which then needs no type. */
    public static Sql of(String text, @Nullable Object... values) {
        StringBuilder whole = new StringBuilder();
        List<@Nullable Object> all = new ArrayList<>(values.length);
        int copied = 0;
        int mark = -1;
        for (Object value : values) {
            mark = text.indexOf('?', mark + 1);
            if (value instanceof Sql part) {
                whole.append(text, copied, mark).append(part.text);
                copied = mark + 1;
                all.addAll(part.values);
            } else if (value == null) {
                whole.append(text, copied, mark).append("NULL");
                copied = mark + 1;
            } else {
                all.add(value);
            }
        }
        return new Sql(
                copied == 0 ? text : whole.append(text, copied, text.length()).toString(), all);
    }

    public static <T> Sql join(String separator, Collection<T> items, Function<T, Sql> part) {
        StringJoiner text = new StringJoiner(separator);
        List<@Nullable Object> values = new ArrayList<>();
        for (T item : items) {
            Sql sql = part.apply(item);
            text.add(sql.text);
            values.addAll(sql.values);
        }
        return new Sql(text.toString(), values);
    }

    /** What follows IN. Numbers are written out, since a statement can take only so many values. */
    public static Sql list(Collection<?> items) {
        return items.isEmpty()
                ? of("(NULL)")
                : of("(?)", join(", ", items, item -> item instanceof Number ? of(item.toString()) : of("?", item)));
    }

    /** One row after VALUES. */
    public static Sql row(@Nullable Object... values) {
        return of("(?" + ", ?".repeat(values.length - 1) + ")", values);
    }

    /** A condition with one question mark, which holds for every row if its value is null. */
    public static Sql ifGiven(String condition, @Nullable Object value) {
        return value == null ? TRUE : of(condition, value);
    }

    /** Whether a column matches any of the type patterns. */
    public static Sql matches(String column, Collection<String> patterns) {
        return patterns.isEmpty()
                ? FALSE
                : of("(?)", join(" OR ", patterns, pattern -> of(column + " LIKE ? ESCAPE '!'", like(pattern))));
    }

    /** A type pattern as LIKE reads it, with {@code ESCAPE '!'}. */
    public static String like(String pattern) {
        return pattern.replaceAll("[!%_]", "!$0").replace('*', '%');
    }
}
