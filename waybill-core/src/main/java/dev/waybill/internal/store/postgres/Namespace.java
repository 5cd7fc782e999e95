package dev.waybill.internal.store.postgres;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fits SQL that was written for {@code waybill_} names to an installation's schema and prefix. */
record Namespace(String schema, String prefix) {

    /** An index lives in its table's schema, and its name cannot say so. */
    private static final Pattern NAME = Pattern.compile("(CREATE INDEX )?\\bwaybill_");

    String render(String sql) {
        return NAME.matcher(sql)
                .replaceAll(name -> Matcher.quoteReplacement(
                        name.group(1) == null ? '"' + schema + "\"." + prefix : name.group(1) + prefix));
    }

    /** Statements that join the open transaction. */
    Sql sql(String sql) {
        return new Sql(render(sql));
    }

    /** Statements that begin a READ COMMITTED transaction, whatever the pool's default is. */
    Sql begin(String sql) {
        return sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + sql);
    }

    /** Statements sent along with their commit, so that a client that freezes cannot keep their locks. */
    Sql transaction(String sql) {
        return begin(sql + "; COMMIT");
    }
}
