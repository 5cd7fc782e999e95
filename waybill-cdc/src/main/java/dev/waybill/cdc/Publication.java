package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SetupException;
import dev.waybill.spi.ChangeFeed.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/**
 * An installation's publication. It has inserts only: one that published updates or deletes would refuse them on a
 * table whose replica identity it does not cover.
 */
final class Publication {

    private static final int COLUMN_LISTS_SINCE = 15;
    private static final String FORBIDDEN = "42501";
    /** Another node made it in the same moment. */
    private static final Set<String> DUPLICATE = Set.of("42710", "23505");

    private static final String TABLE = """
            SELECT pg_has_role(c.relowner, 'USAGE') AS owned,
                   (SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = i.indkey[0]) AS key_column,
                   EXISTS (SELECT FROM pg_publication_tables t
                           WHERE (t.pubname, t.schemaname, t.tablename) = (?::name, n.nspname, c.relname)) AS published
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
            WHERE n.nspname = ? AND c.relname = ?""";

    private static final String ITSELF = """
            SELECT p.oid IS NOT NULL AS present, p.pubinsert AS inserts,
                   coalesce(pg_has_role(p.pubowner, 'USAGE'), has_database_privilege(current_database(), 'CREATE')) AS allowed
            FROM (SELECT) one LEFT JOIN pg_publication p ON p.pubname = ?""";

    private final Connection connection;
    private final Tables tables;

    Publication(Connection connection, Tables tables) {
        this.connection = connection;
        this.tables = tables;
    }

    /** Publications have no schema of their own, and a schema's name may fill a whole identifier. */
    static String name(Tables tables) {
        CRC32 schema = new CRC32();
        schema.update(tables.schema().getBytes(UTF_8));
        return tables.prefix() + "wakeups"
                + (tables.schema().equals("public") ? "" : "_" + HexFormat.of().toHexDigits((int) schema.getValue()));
    }

    void check(Consumer<String> problems, Consumer<String> warnings) throws SQLException {
        State state = read();
        if (!state.installed()) {
            warnings.accept(notInstalled() + " The right to publish them can be checked once they are.");
        } else if (!state.fits() && !state.allowed()) {
            problems.accept(askOwner(state));
        }
    }

    void ensure() throws SQLException {
        State state = read();
        if (!state.installed()) {
            throw new SetupException(notInstalled() + " Give the feed a URL that leads to the node's database.");
        }
        if (state.fits()) {
            return;
        }
        try {
            Sql.execute(connection, "SET lock_timeout = '2s'; " + state.remedy());
        } catch (SQLException e) {
            if (FORBIDDEN.equals(e.getSQLState())) {
                throw new SetupException(askOwner(state), e);
            }
            if (!DUPLICATE.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
        }
    }

    private State read() throws SQLException {
        Sql.Row itself = Sql.row(connection, ITSELF, name(tables));
        Set<String> names = new TreeSet<>(tables.others());
        names.add(tables.outbox());
        // With one column of each row, no payload crosses the network.
        boolean narrow = connection.getMetaData().getDatabaseMajorVersion() >= COLUMN_LISTS_SINCE;
        List<Sql.Row> found = new ArrayList<>();
        List<String> members = new ArrayList<>();
        for (String table : names) {
            for (Sql.Row row : Sql.rows(connection, TABLE, name(tables), tables.schema(), table)) {
                found.add(row);
                members.add(quote(tables.schema()) + "." + table
                        + (narrow ? " (" + quote(row.text("key_column")) + ")" : ""));
            }
        }
        String remedy = itself.is("present")
                ? "ALTER PUBLICATION %1$s SET (publish = 'insert'); ALTER PUBLICATION %1$s SET TABLE %2$s;"
                : "CREATE PUBLICATION %1$s FOR TABLE %2$s WITH (publish = 'insert');";
        return new State(
                found.size() == names.size(),
                itself.is("inserts") && found.stream().allMatch(row -> row.is("published")),
                itself.is("allowed") && found.stream().allMatch(row -> row.is("owned")),
                remedy.formatted(name(tables), String.join(", ", members)));
    }

    private String notInstalled() {
        return "Waybill's tables are not in the schema " + tables.schema() + " with the prefix " + tables.prefix()
                + ".";
    }

    private static String askOwner(State state) {
        return "The feed needs a publication that its role may not set up. As the owner of Waybill's tables, with CREATE"
                + " on the database, run: " + state.remedy();
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private record State(boolean installed, boolean fits, boolean allowed, String remedy) {}
}
