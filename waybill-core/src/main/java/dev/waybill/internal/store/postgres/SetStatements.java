package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.SqlScanner.at;

import dev.waybill.internal.store.SqlScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the settings that users' SQL changes with SET, RESET or {@code set_config}. */
final class SetStatements {

    /** Stands for settings that the SQL does not name. */
    static final String UNKNOWN = "";

    private static final Set<String> VERBS = Set.of("set", "reset");
    private static final Pattern NAME = Pattern.compile("[\\w$.]+");
    private static final SqlScanner SCANNER = new SqlScanner(
            "--[^\\n]*+|/\\*.*?\\*/",
            String.join(
                    "|",
                    "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'",
                    "'[^']*+'",
                    "(?<tag>\\$\\w*+\\$).*?\\k<tag>",
                    "(?:\"[^\"]*+\"|[\\w$.]++)++"));

    /** A local change ends with the transaction. */
    record Change(String name, boolean local) {}

    private SetStatements() {}

    static List<Change> in(String sql) {
        if (!SCANNER.mayHaveStatement(sql, VERBS) && !sql.contains("set_config") && !sql.contains("SET_CONFIG")) {
            return List.of();
        }
        List<Change> changes = new ArrayList<>();
        for (List<String> statement : SCANNER.statements(sql)) {
            if (VERBS.contains(at(statement, 0))) {
                boolean local = at(statement, 1).equals("local");
                int index = local ? 2 : 1;
                while (at(statement, index).equals("session")) {
                    index++;
                }
                namesFor(at(statement, index).replace("\"", "")).forEach(name -> changes.add(new Change(name, local)));
            }
            for (int i = 0; i < statement.size(); i++) {
                if (statement.get(i).replace("pg_catalog.", "").equals("set_config")
                        && at(statement, i + 1).equals("(")) {
                    addCall(statement.subList(i + 2, statement.size()), changes);
                }
            }
        }
        return changes;
    }

    /** Takes the tokens that follow the opening bracket. */
    private static void addCall(List<String> arguments, List<Change> changes) {
        int end = 0;
        for (int depth = 1; end < arguments.size(); end++) {
            depth += arguments.get(end).equals("(") ? 1 : arguments.get(end).equals(")") ? -1 : 0;
            if (depth == 0) {
                break;
            }
        }
        boolean local = end > 0 && arguments.get(end - 1).equals("true");
        boolean named = at(arguments, 0).startsWith("'") && at(arguments, 1).equals(",");
        namesFor(named ? arguments.get(0).replace("'", "") : UNKNOWN)
                .forEach(name -> changes.add(new Change(name, local)));
    }

    private static List<String> namesFor(String word) {
        return switch (word) {
            case "time" -> List.of("timezone");
            case "schema" -> List.of("search_path");
            case "names" -> List.of("client_encoding");
            case "xml" -> List.of("xmloption");
            case "authorization", "session_authorization" -> List.of("role", "session_authorization");
            case "characteristics" ->
                List.of(
                        "default_transaction_isolation",
                        "default_transaction_read_only",
                        "default_transaction_deferrable");
            case "constraints",
                    "seed",
                    "transaction",
                    "transaction_isolation",
                    "transaction_read_only",
                    "transaction_deferrable" -> List.of();
            case "all" -> List.of(UNKNOWN);
            default -> List.of(NAME.matcher(word).matches() ? word : UNKNOWN);
        };
    }
}
