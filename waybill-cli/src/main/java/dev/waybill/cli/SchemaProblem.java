package dev.waybill.cli;

import dev.waybill.SetupException;
import dev.waybill.cli.output.Escape;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/**
 * Why an installation cannot be used.
 *
 * @param misfit whether the schema is missing or of another version. If not, the role or the server is at fault.
 */
public record SchemaProblem(boolean misfit, String sentence) {

    private static final String MARK = "accepted_version";

    /** It shows tables that the role may not use, which the standard catalog hides. */
    private static final String ON_POSTGRESQL = """
            SELECT n.nspname, c.relname, has_schema_privilege(n.oid, 'USAGE'),
                   n.nspname = ANY (regexp_split_to_array(
                       replace(replace(current_setting('search_path'), '"', ''), '$user', current_user), ', *'))
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind = 'r' AND c.relname LIKE '%accepted\\_version' ORDER BY 1, 2 LIMIT 20""";

    private static final String ON_MYSQL = """
            SELECT table_schema, table_name, TRUE, FALSE FROM information_schema.tables
            WHERE table_name LIKE '%accepted!_version' ESCAPE '!' ORDER BY 1, 2 LIMIT 20""";

    private record Found(String schema, String prefix, boolean usable, boolean onPath) {}

    /** Advice to migrate is bad advice for someone who only named the wrong schema, so it looks for others. */
    public static SchemaProblem of(SetupException error, DataSource source, InstallationOptions wanted) {
        String said = ErrorLine.of(error).replace("with schema(...)", "with --schema");
        if (!said.startsWith("Waybill is not installed")) {
            return new SchemaProblem(said.startsWith("Waybill's"), said);
        }
        List<Found> others = installations(source);
        for (Found other : others) {
            if (wanted.schema() == null
                    && other.prefix().equals(wanted.prefix())
                    && other.onPath()
                    && !other.usable()) {
                return new SchemaProblem(
                        false,
                        "Waybill is in schema " + other.schema() + ", which this role may not use. Grant it USAGE.");
            }
        }
        List<String> options = others.stream()
                .limit(3)
                .map(other -> "--schema " + Escape.word(other.schema()) + " --prefix " + Escape.word(other.prefix()))
                .toList();
        return new SchemaProblem(
                true,
                options.isEmpty()
                        ? said
                        : said.replaceFirst("\\. Run .*", "") + ". Did you mean " + String.join(", or ", options)
                                + "? If not, run `waybill migrate`.");
    }

    private static List<Found> installations(DataSource source) {
        List<Found> found = new ArrayList<>();
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")
                                ? ON_POSTGRESQL
                                : ON_MYSQL)) {
            while (rows.next()) {
                String table = rows.getString(2);
                found.add(new Found(
                        rows.getString(1),
                        table.substring(0, table.length() - MARK.length()),
                        rows.getBoolean(3),
                        rows.getBoolean(4)));
            }
            return found;
        } catch (SQLException onlyAHintIsLost) {
            return List.of();
        }
    }
}
