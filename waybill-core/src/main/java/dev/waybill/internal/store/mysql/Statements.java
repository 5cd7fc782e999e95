package dev.waybill.internal.store.mysql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Telling by its first words whether a statement ends the transaction. Most DDL does: it commits first. */
final class Statements {
    private static final Pattern SPACE =
            Pattern.compile("(?:[\\s(]++|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+)*+", Pattern.DOTALL);

    private static final Pattern ENDING = Pattern.compile("""
            (?: COMMIT | ROLLBACK (?!(?:\\s+WORK)?\\s+TO\\b) | BEGIN (?!\\s+NOT\\s+ATOMIC) | START\\s+TRANSACTION | XA
              | (?:CREATE|DROP) (?!(?:\\s+OR\\s+REPLACE)?\\s+TEMPORARY\\b|\\s+PREPARE\\b)
              | ALTER | RENAME | TRUNCATE | GRANT | REVOKE | LOCK\\s+TABLES? | FLUSH | OPTIMIZE | REPAIR
              | (?:ANALYZE|CHECK)\\s+TABLE
              | SET\\s+(?:SESSION\\s+|@@(?:session\\.)?)?autocommit\\s*:?=\\s*(?:1|ON|TRUE)
            )\\b""", Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

    private Statements() {}

    static boolean endsTransaction(String sql) {
        Matcher space = SPACE.matcher(sql);
        return space.lookingAt()
                && ENDING.matcher(sql).region(space.end(), sql.length()).lookingAt();
    }
}
