package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Lists of values as tables to join from, and in portions that one statement can take. MySQL cannot lock rows
 * beside a JSON_TABLE unless that is in a subquery. */
final class Lists {
    static final int PORTION = 1000;

    private Lists() {}

    /** A table with the column {@code n}. */
    static Sql ofNumbers(Collection<? extends Number> numbers) {
        return Sql.of("(SELECT * FROM JSON_TABLE(?, '$[*]' COLUMNS (n BIGINT PATH '$')) j)", json(numbers));
    }

    static Sql.Ascii json(Collection<? extends Number> numbers) {
        return new Sql.Ascii(numbers.stream().map(String::valueOf).collect(joining(",", "[", "]")));
    }

    /** A table with up to three columns {@code a}, {@code b} and {@code c}, which are to be read with FROM_BASE64. Any wider,
     * they would make MariaDB keep it on disk. */
    static <T> Sql ofNames(Collection<T> rows, Function<T, List<String>> columns) {
        String json = rows.stream()
                .map(row -> columns.apply(row).stream()
                        .map(name -> Base64.getEncoder().encodeToString(name.getBytes(UTF_8)))
                        .collect(joining("\",\"", "[\"", "\"]")))
                .collect(joining(",", "[", "]"));
        return Sql.of("""
                (SELECT * FROM JSON_TABLE(?, '$[*]' COLUMNS (a VARCHAR(400) CHARACTER SET ascii PATH '$[0]',
                    b VARCHAR(400) CHARACTER SET ascii PATH '$[1]', c VARCHAR(400) CHARACTER SET ascii PATH '$[2]')) j)""", new Sql.Ascii(json));
    }

    static <T> List<List<T>> portions(List<T> all) {
        return portions(all, PORTION, item -> 0, 1);
    }

    /** Each has at most so many items, and more than one only within so many bytes. */
    static <T> List<List<T>> portions(List<T> all, int items, ToLongFunction<T> size, long bytes) {
        List<List<T>> portions = new ArrayList<>();
        int from = 0;
        long taken = 0;
        for (int i = 0; i < all.size(); i++) {
            long own = size.applyAsLong(all.get(i));
            if (i > from && (i - from == items || taken + own > bytes)) {
                portions.add(all.subList(from, i));
                from = i;
                taken = 0;
            }
            taken += own;
        }
        if (from < all.size()) {
            portions.add(all.subList(from, all.size()));
        }
        return portions;
    }
}
