package dev.waybill.internal.store.jdbc;

import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What has no SQL that every database takes. A statement writes a phrase as its name in braces, with any argument after a
 * space: {@code {time l.occurred_at}}.
 */
public enum Phrase {
    /** The time at which the statement began. */
    NOW,
    /** So many microseconds, to add to a time. */
    INTERVAL,
    /** A time that is to be read. */
    TIME,
    /** A stored length of time, given by its column's name, in milliseconds. */
    MILLIS,
    /** A type or an error, to be compared and read byte for byte. */
    TEXT,
    /** A column whose name is a reserved word. */
    QUOTED,
    /** Follows a table's name, to read it along that index. */
    INDEX,
    /** A join that reads its left side first. */
    JOIN,
    /** Follows a key's column: it equals that, in a query that is ordered by the key and then by position. */
    EXACTLY,
    /** Whether a pending row waits behind its key, in a form that an index has. */
    WAITING,
    /** Ends a query, to lock rows whose primary keys will not change. */
    LOCK,
    /** Ends a query, to read rows as they are now and keep them from changing. */
    SHARE,
    /** Whether the statement is known to see all that had committed a second before it. */
    FRESH,
    /** Follows an INSERT, and precedes the assignments for a row that already has the values of these columns. */
    UPSERT,
    /** In those assignments, the value that the INSERT had for this column. */
    INSERTED,
    /** The name of the tenant that a stored source or key is marked with, or empty. */
    TENANT,
    /** Whether no listener has left a cursor's row in the middle of its transaction. */
    SETTLED;

    private static final Pattern INNERMOST = Pattern.compile("\\{([a-z]+) ?([^{}]*)}");

    /** In a spelling, {@code %s} stands for the argument. */
    public static String spellOut(String sql, Function<Phrase, String> spelling) {
        String spelt = INNERMOST
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(
                        spelling.apply(valueOf(found.group(1).toUpperCase(Locale.ROOT)))
                                .replace("%s", found.group(2))));
        return spelt.equals(sql) ? sql : spellOut(spelt, spelling);
    }
}
