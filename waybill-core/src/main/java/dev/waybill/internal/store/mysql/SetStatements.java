package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.SqlScanner.at;

import dev.waybill.internal.store.SqlScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds what users' SQL changes in its session with SET or USE. */
final class SetStatements {

    static final String DATABASE = "database";

    /** Stands for a change that setting the earlier value would not undo. */
    static final String UNKNOWN = "";

    private static final Set<String> VERBS = Set.of("set", "use");
    private static final Set<String> NOT_FOR_THE_SESSION = Set.of("transaction", "statement", "password", "default");
    private static final Set<String> SERVER_SCOPES = Set.of("global", "persist", "persist_only");
    private static final Pattern SESSION_PREFIX = Pattern.compile("^@@(?:session\\.|local\\.)?");
    private static final Pattern SERVER_VARIABLE = Pattern.compile("@@(?:global|persist|persist_only)\\..*");
    private static final Pattern USER_VARIABLE = Pattern.compile("@[\\w$.]+");
    private static final Pattern SYSTEM_VARIABLE = Pattern.compile("\\w+");

    /** The server runs what is inside a comment that begins with an exclamation mark. */
    private static final SqlScanner SCANNER = new SqlScanner(
            "/\\*M?!\\d*+|\\*/|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+",
            String.join("|", "'(?:[^'\\\\]++|\\\\.)*+'", "\"(?:[^\"\\\\]++|\\\\.)*+\"", "`[^`]*+`", "[@\\w$.]++"));

    private SetStatements() {}

    /** Each is {@link #DATABASE}, {@link #UNKNOWN}, or a variable as SQL names it. */
    static List<String> in(String sql) {
        if (!SCANNER.mayHaveStatement(sql, VERBS)) {
            return List.of();
        }
        List<String> changed = new ArrayList<>();
        for (List<String> statement : SCANNER.statements(sql)) {
            if (at(statement, 0).equals("use")) {
                changed.add(DATABASE);
            } else if (at(statement, 0).equals("set") && !NOT_FOR_THE_SESSION.contains(at(statement, 1))) {
                addAssignments(statement, changed);
            }
        }
        return changed;
    }

    private static void addAssignments(List<String> statement, List<String> changed) {
        int depth = 0;
        for (int i = 0; i < statement.size(); i++) {
            String token = statement.get(i);
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (i == 0 || (depth == 0 && token.equals(","))) {
                String first = at(statement, i + 1);
                if (!SERVER_SCOPES.contains(first)
                        && !SERVER_VARIABLE.matcher(first).matches()) {
                    boolean scoped = first.equals("session") || first.equals("local");
                    changed.addAll(variablesFor(scoped ? at(statement, i + 2) : first));
                }
            }
        }
    }

    private static List<String> variablesFor(String target) {
        if (USER_VARIABLE.matcher(target).matches()) {
            return List.of(target);
        }
        String name = SESSION_PREFIX.matcher(target).replaceFirst("");
        return switch (name) {
            case "names", "character", "charset", "character_set_connection" ->
                List.of(
                        "@@session.character_set_client",
                        "@@session.character_set_results",
                        "@@session.collation_connection");
            case "autocommit" -> List.of();
            // Setting the clock or a counter pins it, and drivers keep their own note of the transactions' mode.
            case "role",
                    "timestamp",
                    "insert_id",
                    "rand_seed1",
                    "rand_seed2",
                    "transaction",
                    "transaction_isolation",
                    "transaction_read_only",
                    "tx_isolation",
                    "tx_read_only" -> List.of(UNKNOWN);
            default -> List.of(SYSTEM_VARIABLE.matcher(name).matches() ? "@@session." + name : UNKNOWN);
        };
    }
}
