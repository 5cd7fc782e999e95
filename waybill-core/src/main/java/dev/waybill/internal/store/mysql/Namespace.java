package dev.waybill.internal.store.mysql;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fits SQL that was written for {@code waybill_} names to an installation's database and prefix.
 *
 * @param database null for whichever the connection is in
 */
record Namespace(@Nullable String database, String prefix, Map<String, String> rendered) {
    private static final Pattern NAME = Pattern.compile("(?<![@\\w])waybill_");

    Namespace(@Nullable String database, String prefix) {
        this(database, prefix, new ConcurrentHashMap<>());
    }

    String render(String sql) {
        return NAME.matcher(sql).replaceAll(database == null ? prefix : "`" + database + "`." + prefix);
    }

    /** A procedure finds names in its own database, and so still works in a copy that has another name. */
    String renderBody(String sql) {
        return NAME.matcher(sql).replaceAll(prefix);
    }

    /** For the catalog, whose columns are text. */
    Sql databaseAsText() {
        return Sql.of("CONVERT(? USING utf8mb4)", database);
    }

    /** The text is a constant. */
    Sql sql(String text, @Nullable Object... values) {
        return Sql.of(rendered.computeIfAbsent(text, this::render), values);
    }
}
