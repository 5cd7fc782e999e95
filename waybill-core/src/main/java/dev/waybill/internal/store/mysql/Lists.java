package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.jdbc.Sql;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Lists of values as tables to join from. MySQL cannot lock rows beside a JSON_TABLE unless that is in a subquery. */
final class Lists {

    private Lists() {}

    /** A table with the column {@code n}. */
    static Sql ofNumbers(Collection<? extends Number> numbers) {
        return Sql.of("(SELECT * FROM JSON_TABLE(?, '$[*]' COLUMNS (n BIGINT PATH '$')) j)", json(numbers));
    }

    static Ascii json(Collection<? extends Number> numbers) {
        return new Ascii(numbers.stream().map(String::valueOf).collect(joining(",", "[", "]")));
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
                    b VARCHAR(400) CHARACTER SET ascii PATH '$[1]', c VARCHAR(400) CHARACTER SET ascii PATH '$[2]')) j)""", new Ascii(json));
    }
}
