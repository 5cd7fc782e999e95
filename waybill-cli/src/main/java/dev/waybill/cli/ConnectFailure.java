package dev.waybill.cli;

import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Set;

/** Says why a connection failed, and whether trying again unchanged could help. */
public final class ConnectFailure {

    /** Refused or missing credentials, no such database, no right to it, or a bad value in the URL. */
    private static final String WRONG_SETUP_STATES = "28...|08004|3D000|42501|22023";
    /** The same on MySQL and MariaDB, and a host that may not connect. */
    private static final Set<Integer> WRONG_SETUP_CODES = Set.of(1044, 1045, 1049, 1130, 1698);

    private static final int MYSQL_TOO_MANY_CONNECTIONS = 1040;

    /** On MySQL and MariaDB: no right to the database, a table, a column, a procedure, or something server-wide. */
    private static final Set<Integer> FORBIDDEN_CODES = Set.of(1044, 1142, 1143, 1370, 1227);

    private ConnectFailure() {}

    /** Whether the role lacks a privilege. */
    public static boolean isForbidden(SQLException error) {
        return "42501".equals(error.getSQLState()) || FORBIDDEN_CODES.contains(error.getErrorCode());
    }

    static CommandFailure explain(Database database, SQLException error) {
        String start = "Could not connect to " + database + ": ";
        String said = String.valueOf(error.getMessage());
        if (said.contains("RSA public key is not available")) {
            return CommandFailure.usage(start + "this user's password needs TLS or the server's key. Add sslMode to the"
                    + " URL (verify-full for jdbc:mariadb:, VERIFY_IDENTITY for jdbc:mysql:), or serverRsaPublicKeyFile,"
                    + " or allowPublicKeyRetrieval=true on a network that you trust.");
        }
        boolean wrongSetup = error.getErrorCode() != MYSQL_TOO_MANY_CONNECTIONS
                && (String.valueOf(error.getSQLState()).matches(WRONG_SETUP_STATES)
                        || WRONG_SETUP_CODES.contains(error.getErrorCode()));
        String reason = error.getCause() instanceof UnknownHostException ? "The host is unknown." : ErrorLine.of(error);
        return wrongSetup ? CommandFailure.usage(start + reason) : CommandFailure.failed(start + reason);
    }
}
