package dev.waybill.cli.doctor;

import dev.waybill.cli.ConnectFailure;
import dev.waybill.cli.InstallationOptions;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The checks on MySQL and MariaDB. */
final class MySqlChecks implements ServerChecks {

    private static final long LONG_HISTORY = 1_000_000;
    private static final int WRONG_NUMBER_OF_ARGUMENTS = 1318;
    private static final int NO_SUCH_PROCEDURE = 1305;

    /** The tables that nodes change most, each with a column. */
    private static final Map<String, String> TABLES = Map.of(
            "outbox",
            "size",
            "log",
            "size",
            "key",
            "version",
            "cursor",
            "stamp",
            "pending",
            "attempts",
            "claim",
            "mark",
            "subscription",
            "paused",
            "action",
            "actor",
            "sealed_type",
            "type",
            "blind_index",
            "entry");

    /** The catalog does not show what a role gives, so each privilege is tried in a way that cannot change a row. */
    private static final Map<String, String> TRIALS = Map.of(
            "SELECT", "EXPLAIN SELECT %2$s FROM %1$s WHERE FALSE",
            "INSERT", "EXPLAIN INSERT INTO %1$s (%2$s) SELECT 0 FROM DUAL WHERE FALSE",
            "UPDATE", "EXPLAIN UPDATE %1$s SET %2$s = 0 WHERE FALSE",
            "DELETE", "EXPLAIN DELETE FROM %1$s WHERE FALSE");

    private final Catalog catalog;
    private final String database;
    private final String prefix;
    private final String account;

    MySqlChecks(Catalog catalog, InstallationOptions installation) throws SQLException {
        this.catalog = catalog;
        Catalog.Row row = catalog.row("SELECT DATABASE(), CURRENT_USER()");
        database = "`"
                + Objects.requireNonNullElse(installation.schema(), row.text(0)).replace("`", "``") + "`";
        prefix = database + "." + installation.prefix();
        account = "'" + row.text(1).replace("'", "''").replaceFirst("@(?=[^@]*$)", "'@'") + "'";
    }

    @Override
    public List<Finding> server() throws SQLException {
        Catalog.Row row = catalog.row(
                "SELECT @@version, @@read_only, @@log_bin, @@binlog_format, @@innodb_flush_log_at_trx_commit");
        List<Finding> found = new ArrayList<>();
        if (row.is(1)) {
            found.add(Level.PROBLEM.of(
                    SERVER, "The server is read-only, and Waybill must write. Give a URL that leads to the primary."));
        }
        if (row.is(2) && row.text(3).equals("STATEMENT")) {
            found.add(Level.PROBLEM.of(
                    SERVER,
                    "binlog_format is STATEMENT, which refuses writes at READ COMMITTED. Change it, in the server's file too, and restart the nodes.",
                    "SET GLOBAL binlog_format = 'ROW';"));
        }
        if (row.number(4) != 1) {
            found.add(Level.WARNING.of(
                    SERVER,
                    "innodb_flush_log_at_trx_commit is " + row.text(4)
                            + ", so a crash can lose events that were confirmed to their publisher or a broker.",
                    "SET GLOBAL innodb_flush_log_at_trx_commit = 1;"));
        }
        return Findings.orOk(found, SERVER, "Version " + row.text(0) + " is a primary with durable commits.");
    }

    @Override
    public List<Finding> grants() throws SQLException {
        Set<String> missing = new TreeSet<>();
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            for (Map.Entry<String, String> trial : TRIALS.entrySet()) {
                if (refusal(trial.getValue().formatted(prefix + table.getKey(), table.getValue()))
                        .filter(ConnectFailure::isForbidden)
                        .isPresent()) {
                    missing.add(trial.getKey());
                }
            }
        }
        // The server looks for the procedure and the right to it before it counts the arguments.
        SQLException call = refusal("CALL " + prefix + "publish()").orElseThrow();
        if (ConnectFailure.isForbidden(call)) {
            missing.add("EXECUTE");
        } else if (call.getErrorCode() == NO_SUCH_PROCEDURE) {
            // The check of the schema reports that.
            return List.of();
        } else if (call.getErrorCode() != WRONG_NUMBER_OF_ARGUMENTS) {
            throw call;
        }
        return List.of(Findings.ofGrants(
                account,
                missing.isEmpty()
                        ? List.of()
                        : List.of(
                                "GRANT " + String.join(", ", missing) + " ON " + database + ".* TO " + account + ";")));
    }

    @Override
    public List<Finding> transactions(Duration longest) throws SQLException {
        return withProcessPrivilege(TRANSACTIONS, () -> {
            List<Finding> found = new ArrayList<>();
            // InnoDB gives its times in the server's own zone.
            for (Catalog.Row row : catalog.rows("""
                    SELECT * FROM (
                        SELECT trx_mysql_thread_id AS id,
                               TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM')) AS age,
                               CONCAT_WS(', ', p.user, p.host, LOWER(p.command)) AS who, trx_rows_modified > 0 AS writes
                        FROM information_schema.innodb_trx LEFT JOIN information_schema.processlist p ON p.id = trx_mysql_thread_id
                        WHERE trx_mysql_thread_id <> CONNECTION_ID()
                    ) t WHERE age >= ? ORDER BY age DESC LIMIT 5""", longest.toSeconds())) {
                found.add(Findings.ofTransaction(
                        row.text(0),
                        row.text(2),
                        row.number(1),
                        row.is(3),
                        0,
                        row.number(0) == 0 ? "XA RECOVER;" : "KILL " + row.text(0) + ";"));
            }
            return Findings.orOk(found, TRANSACTIONS, "None has been open for over " + Words.duration(longest) + ".");
        });
    }

    @Override
    public List<Finding> vacuum() throws SQLException {
        return withProcessPrivilege(VACUUM, () -> {
            long history = catalog.row(
                            "SELECT count FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'")
                    .number(0);
            String behind = "InnoDB has the old rows of " + Words.count(history, "transaction") + " to purge";
            return List.of(
                    history > LONG_HISTORY
                            ? Level.WARNING.of(
                                    VACUUM,
                                    behind
                                            + ", which slows every scan of the outbox. End any long transaction, or raise innodb_purge_threads.")
                            : Level.OK.of(VACUUM, behind + ", which is few."));
        });
    }

    @Override
    public Duration outboxAge() throws SQLException {
        return Duration.ofSeconds(catalog.row("SELECT TIMESTAMPDIFF(SECOND, (SELECT published_at FROM " + prefix
                        + "outbox ORDER BY seq LIMIT 1), UTC_TIMESTAMP())")
                .number(0));
    }

    @Override
    public List<Catalog.Row> inconsistencies() throws SQLException {
        return catalog.rows("CALL " + prefix + "inconsistencies()");
    }

    @Override
    public String sessionQuery() {
        return "SELECT CONNECTION_ID()";
    }

    @Override
    public long announcedSession(Connection connection) throws SQLException {
        return connection.unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
    }

    @Override
    public Finding sharedSessions(String check) {
        return Level.PROBLEM.of(
                check,
                "This URL leads through a proxy that moves a client between server sessions, and Waybill keeps state in its session. Turn multiplexing off, or connect directly.");
    }

    private Optional<SQLException> refusal(String sql) {
        try {
            catalog.rows(sql);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e);
        }
    }

    private List<Finding> withProcessPrivilege(String check, Findings.Look look) throws SQLException {
        try {
            return look.run();
        } catch (SQLException e) {
            if (!ConnectFailure.isForbidden(e)) {
                throw e;
            }
            return List.of(Level.UNKNOWN.of(
                    check,
                    "This user may not see InnoDB's state. To let it:",
                    "GRANT PROCESS ON *.* TO " + account + ";"));
        }
    }
}
