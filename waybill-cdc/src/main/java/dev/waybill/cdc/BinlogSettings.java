package dev.waybill.cdc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a MySQL or MariaDB server's settings mean for the feed.
 *
 * @param binlog where the binlog ends and what it leaves out, or null if the user may not ask
 * @param encrypted whether the driver chose TLS
 */
record BinlogSettings(Sql.Row server, Sql.@Nullable Row binlog, boolean encrypted) {

    static final int ACCESS_DENIED = 1227;

    private static final String QUERY = """
            SELECT @@global.log_bin AS log_bin, @@global.binlog_format AS format, @@version AS version,
                   @@lower_case_table_names AS lower_case, CURRENT_USER() AS account""";

    static BinlogSettings read(Connection connection) throws SQLException {
        Sql.Row server = Sql.row(connection, QUERY);
        return new BinlogSettings(
                server,
                binlog(connection, server.text("version")),
                !Sql.row(connection, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
                        .text("value")
                        .isEmpty());
    }

    List<String> problems(String database) {
        List<String> problems = new ArrayList<>();
        if (!server.is("log_bin")) {
            problems.add("log_bin is off. Start the server with --log-bin.");
        }
        if (!server.text("format").equals("ROW")) {
            problems.add("binlog_format is " + server.text("format")
                    + ". Set it to ROW, and have the publishers connect again.");
        }
        if (binlog == null) {
            problems.add(missingGrant());
        } else if (!database.isEmpty() && leavesOut(binlog, database)) {
            problems.add("The binlog leaves out the database " + database
                    + ". Change binlog-do-db or binlog-ignore-db, and restart the server.");
        }
        return problems;
    }

    String missingGrant() {
        return "The user may not read the binlog. Run GRANT REPLICATION SLAVE, "
                + (server.text("version").contains("MariaDB") ? "BINLOG MONITOR" : "REPLICATION CLIENT")
                + " ON *.* TO '" + user() + "'@'" + server.text("account").substring(user().length() + 1) + "';";
    }

    /** Whom the driver logged in as, which the URL need not say. */
    String user() {
        String account = server.text("account");
        return account.substring(0, account.lastIndexOf('@'));
    }

    boolean ignoresCase() {
        return !server.text("lower_case").equals("0");
    }

    private boolean leavesOut(Sql.Row status, String database) {
        String only = status.text("binlog_do_db");
        return only.isEmpty() ? lists(status.text("binlog_ignore_db"), database) : !lists(only, database);
    }

    private boolean lists(String databases, String database) {
        return Arrays.stream(databases.split(",", -1))
                .anyMatch(ignoresCase() ? database::equalsIgnoreCase : database::equals);
    }

    private static Sql.@Nullable Row binlog(Connection connection, String version) throws SQLException {
        boolean oldSpelling = version.contains("MariaDB") || version.matches("8\\.[01]\\..*");
        try {
            return Sql.row(connection, oldSpelling ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
        } catch (SQLException e) {
            if (e.getErrorCode() != ACCESS_DENIED) {
                throw e;
            }
            return null;
        }
    }
}
