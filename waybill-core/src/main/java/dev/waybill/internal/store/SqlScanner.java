package dev.waybill.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits users' SQL into statements, and those into lower-case tokens, so that no comment or string is taken for code. */
public final class SqlScanner {

    private final Pattern lexeme;

    /** Takes a dialect's regular expressions for a comment, and for a string or a name. */
    public SqlScanner(String comment, String token) {
        lexeme = Pattern.compile(comment + "|(?<token>" + token + "|\\S)", Pattern.DOTALL);
    }

    /** The token at this index, or the empty string past the statement's end. */
    public static String at(List<String> statement, int index) {
        return index < statement.size() ? statement.get(index) : "";
    }

    /** Rules most SQL out by its first word alone. */
    public boolean mayHaveStatement(String sql, Set<String> verbs) {
        if (sql.indexOf(';') >= 0) {
            return true;
        }
        Matcher next = lexeme.matcher(sql);
        while (next.find()) {
            String token = next.group("token");
            if (token != null) {
                return verbs.contains(token.toLowerCase(Locale.ROOT));
            }
        }
        return false;
    }

    public List<List<String>> statements(String sql) {
        List<List<String>> statements = new ArrayList<>();
        List<String> current = new ArrayList<>();
        Matcher next = lexeme.matcher(sql);
        while (next.find()) {
            String token = next.group("token");
            if (";".equals(token)) {
                statements.add(current);
                current = new ArrayList<>();
            } else if (token != null) {
                current.add(token.toLowerCase(Locale.ROOT));
            }
        }
        statements.add(current);
        return statements;
    }
}
