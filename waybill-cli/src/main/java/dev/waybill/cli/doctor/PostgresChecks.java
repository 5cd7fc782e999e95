package dev.waybill.cli.doctor;

import dev.waybill.cli.InstallationOptions;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** The checks on PostgreSQL. */
final class PostgresChecks implements ServerChecks {

    private static final long MANY_DEAD_ROWS = 50_000;
    private static final long MUCH_WAL = 1L << 30;

    /** The installation's tables: those of its prefix, but for those of another whose prefix begins alike. */
    private static final String OWN_TABLES = """
            SELECT c.oid, c.reloptions, c.relnamespace, format('%I.%I', n.nspname, c.relname) AS name
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, (SELECT ?::text AS schema, ?::text AS prefix) given
            WHERE c.relkind IN ('r', 'p') AND n.nspname = given.schema AND starts_with(c.relname, given.prefix)
              AND NOT EXISTS (
                  SELECT FROM pg_class other, LATERAL left(other.relname, -length('accepted_version')) other_prefix
                  WHERE other.relnamespace = n.oid AND other.relname = other_prefix || 'accepted_version'
                    AND length(other_prefix) > length(given.prefix) AND starts_with(c.relname, other_prefix))""";

    private final Catalog catalog;
    private final String schema;
    private final String prefix;

    PostgresChecks(Catalog catalog, InstallationOptions installation) throws SQLException {
        this.catalog = catalog;
        prefix = installation.prefix();
        schema = catalog.row("""
                SELECT coalesce(?, (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                                    WHERE c.oid = to_regclass(? || 'migration')), current_schema())""", installation.schema(), prefix).text(0);
    }

    @Override
    public List<Finding> server() throws SQLException {
        Catalog.Row row = catalog.row("""
                SELECT split_part(current_setting('server_version'), ' ', 1), pg_is_in_recovery(),
                       current_setting('transaction_read_only'), current_setting('fsync'), current_setting('synchronous_commit')""");
        List<Finding> found = new ArrayList<>();
        if (row.is(1)) {
            found.add(Level.PROBLEM.of(
                    SERVER, "This is a standby, and Waybill must write. Give a URL that leads to the primary."));
        } else if (row.is(2)) {
            found.add(
                    Level.PROBLEM.of(
                            SERVER,
                            "Transactions are read-only here, and Waybill must write. Turn default_transaction_read_only off for the role, the database and the server."));
        }
        if (!row.is(3)) {
            found.add(Level.WARNING.of(
                    SERVER,
                    "fsync is off, so a power cut can corrupt the database.",
                    "ALTER SYSTEM SET fsync = on; SELECT pg_reload_conf();"));
        }
        if (row.text(4).equals("off")) {
            found.add(Level.WARNING.of(
                    SERVER,
                    "synchronous_commit is off, so a crash can lose events that were confirmed to their publisher or a broker.",
                    "ALTER SYSTEM SET synchronous_commit = on; SELECT pg_reload_conf();"));
        }
        return Findings.orOk(found, SERVER, "PostgreSQL " + row.text(0) + " is a primary with durable commits.");
    }

    @Override
    public List<Finding> grants() throws SQLException {
        List<Catalog.Row> tables = catalog.rows("""
                SELECT name, has_schema_privilege(relnamespace, 'USAGE'), relnamespace::regnamespace, quote_ident(current_user),
                       (SELECT string_agg(needed, ', ') FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) needed
                        WHERE NOT has_table_privilege(oid, needed))
                FROM (""" + OWN_TABLES + ") own ORDER BY name", schema, prefix);
        if (tables.isEmpty()) {
            return List.of();
        }
        String role = tables.get(0).text(3);
        List<String> mend = new ArrayList<>();
        if (!tables.get(0).is(1)) {
            mend.add("GRANT USAGE ON SCHEMA " + tables.get(0).text(2) + " TO " + role + ";");
        }
        tables.stream()
                .filter(row -> !row.text(4).isEmpty())
                .collect(Collectors.groupingBy(
                        row -> row.text(4),
                        TreeMap::new,
                        Collectors.mapping(row -> row.text(0), Collectors.joining(", "))))
                .forEach((privileges, names) -> mend.add("GRANT " + privileges + " ON " + names + " TO " + role + ";"));
        String functions = catalog.row("""
                SELECT string_agg(format('%I.%I(%s)', nspname, proname, pg_get_function_identity_arguments(p.oid)), ', ')
                FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
                WHERE nspname = ? AND starts_with(proname, ?) AND NOT has_function_privilege(p.oid, 'EXECUTE')""", schema, prefix).text(0);
        if (!functions.isEmpty()) {
            mend.add("GRANT EXECUTE ON FUNCTION " + functions + " TO " + role + ";");
        }
        return Stream.concat(inheritedGrants().stream(), Stream.of(Findings.ofGrants(role, mend)))
                .toList();
    }

    /** Privileges of everyone, and of other roles that the owner's default privileges name. Nobody chose those. */
    private List<Finding> inheritedGrants() throws SQLException {
        return catalog.rows("""
                        SELECT coalesce(nullif(a.grantee, 0)::regrole::text, 'PUBLIC'),
                               string_agg(DISTINCT c.oid::regclass::text, ', ')
                        FROM (""" + OWN_TABLES + """
                        ) own, LATERAL (
                            SELECT own.oid UNION SELECT objid FROM pg_depend
                            WHERE refclassid = 'pg_class'::regclass AND refobjid = own.oid AND classid = refclassid
                        ) part JOIN pg_class c USING (oid), aclexplode(c.relacl) a
                        WHERE a.grantee NOT IN (c.relowner, quote_ident(current_user)::regrole) AND (a.grantee = 0 OR EXISTS (
                            SELECT FROM pg_default_acl d, aclexplode(d.defaclacl) given
                            WHERE d.defaclrole = c.relowner AND d.defaclnamespace IN (0, c.relnamespace)
                              AND d.defaclobjtype IN ('r', 'S') AND given.grantee = a.grantee))
                        GROUP BY 1 ORDER BY 1""", schema, prefix).stream()
                .map(row -> Level.WARNING.of(
                        GRANTS,
                        (row.text(0).equals("PUBLIC")
                                        ? "Every role has privileges"
                                        : row.text(0) + ", which gets every new table by default, has privileges")
                                + " on Waybill's tables, and so may read or forge events. Unless nodes or operators need that, run as the owner:",
                        "REVOKE ALL ON " + row.text(1) + " FROM " + row.text(0) + ";"))
                .toList();
    }

    @Override
    public List<Finding> transactions(Duration longest) throws SQLException {
        List<Finding> found = new ArrayList<>();
        for (Catalog.Row row : catalog.rows("""
                SELECT pid, extract(epoch FROM now() - xact_start), usename, application_name, state, backend_xid IS NOT NULL,
                       (SELECT count(*) FROM pg_stat_activity w WHERE w.wait_event_type = 'Lock' AND a.pid = ANY (pg_blocking_pids(w.pid)))
                FROM pg_stat_activity a
                WHERE xact_start < now() - ? * interval '1 ms' AND pid <> pg_backend_pid() AND backend_type = 'client backend'
                  AND (backend_xid IS NOT NULL OR datname = current_database())
                ORDER BY xact_start LIMIT 5""", longest.toMillis())) {
            String who = row.text(2) + (row.text(3).isEmpty() ? "" : ", " + row.text(3)) + ", " + row.text(4);
            found.add(Findings.ofTransaction(
                    row.text(0),
                    who,
                    row.number(1),
                    row.is(5),
                    row.number(6),
                    "SELECT pg_terminate_backend(" + row.text(0) + ");"));
        }
        for (Catalog.Row row : catalog.rows("""
                SELECT quote_literal(gid), extract(epoch FROM now() - prepared), database FROM pg_prepared_xacts
                WHERE prepared < now() - ? * interval '1 ms' ORDER BY prepared LIMIT 5""", longest.toMillis())) {
            found.add(Level.WARNING.of(
                    TRANSACTIONS,
                    "A transaction in " + row.text(2) + " was prepared "
                            + Words.duration(Duration.ofSeconds(row.number(1)))
                            + " ago, and keeps its locks. Have its transaction manager finish it, or if that is gone:",
                    "ROLLBACK PREPARED " + row.text(0) + ";"));
        }
        Catalog.Row role = catalog.row("SELECT pg_has_role('pg_read_all_stats', 'USAGE'), quote_ident(current_user)");
        if (!role.is(0)) {
            found.add(Level.UNKNOWN.of(
                    TRANSACTIONS,
                    "This role sees only its own transactions. To see those of others:",
                    "GRANT pg_read_all_stats TO " + role.text(1) + ";"));
        }
        return Findings.orOk(found, TRANSACTIONS, "None has been open for over " + Words.duration(longest) + ".");
    }

    @Override
    public List<Finding> vacuum() throws SQLException {
        List<Finding> found = new ArrayList<>();
        if (!catalog.row("SELECT current_setting('autovacuum')").is(0)) {
            found.add(Level.PROBLEM.of(
                    VACUUM,
                    "autovacuum is off, so the outbox only grows, and gets slower.",
                    "ALTER SYSTEM SET autovacuum = on; SELECT pg_reload_conf();"));
        }
        for (Catalog.Row row : catalog.rows("""
                SELECT name, (SELECT NOT option_value::boolean FROM pg_options_to_table(reloptions) WHERE option_name = 'autovacuum_enabled'),
                       pg_stat_get_dead_tuples(oid), pg_stat_get_live_tuples(oid)
                FROM (""" + OWN_TABLES + ") own ORDER BY name", schema, prefix)) {
            if (row.is(1)) {
                found.add(Level.PROBLEM.of(
                        VACUUM,
                        "autovacuum is off for " + row.text(0) + ".",
                        "ALTER TABLE " + row.text(0) + " RESET (autovacuum_enabled);"));
            }
            if (row.number(2) > Math.max(MANY_DEAD_ROWS, row.number(3) / 2)) {
                found.add(Level.WARNING.of(
                        VACUUM,
                        row.text(0) + " has " + Words.number(row.number(2)) + " dead rows beside "
                                + Words.number(row.number(3))
                                + " live ones. If that lasts, end any long transaction, and then:",
                        "VACUUM (ANALYZE) " + row.text(0) + ";"));
            }
        }
        for (Catalog.Row row : catalog.rows("""
                SELECT quote_literal(slot_name), pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn), xmin IS NOT NULL
                FROM pg_replication_slots WHERE NOT active AND NOT temporary AND NOT pg_is_in_recovery()""")) {
            if (row.is(2) || row.number(1) > MUCH_WAL) {
                found.add(Level.WARNING.of(
                        VACUUM,
                        "Nothing reads the replication slot " + row.text(0) + ", which keeps "
                                + Words.bytes(row.number(1)) + " of WAL" + (row.is(2) ? " and holds vacuum back" : "")
                                + ". If its reader is gone for good:",
                        "SELECT pg_drop_replication_slot(" + row.text(0) + ");"));
            }
        }
        return Findings.orOk(found, VACUUM, "autovacuum is on, and keeps up.");
    }

    @Override
    public Duration outboxAge() throws SQLException {
        return Duration.ofSeconds(catalog.row(
                        "SELECT extract(epoch FROM now() - (SELECT published_at FROM \"%s\".%soutbox ORDER BY seq LIMIT 1))"
                                .formatted(schema, prefix))
                .number(0));
    }

    @Override
    public List<Catalog.Row> inconsistencies() throws SQLException {
        return catalog.rows("SELECT * FROM \"%s\".%sinconsistencies()".formatted(schema, prefix));
    }

    @Override
    public String sessionQuery() {
        return "SELECT pg_backend_pid()";
    }

    @Override
    public long announcedSession(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    @Override
    public Finding sharedSessions(String check) {
        return Level.WARNING.of(
                check,
                "This URL leads through a pooler in transaction mode. That works, but nodes cannot hear each other, and poll instead."
                        + " Give them a direct connection as wakeUpDataSource. Before PgBouncer 1.21, add prepareThreshold=0 to their URL.");
    }
}
