package dev.waybill.cli.doctor;

import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Tells a pooler's mode by whether a second client gets the session that the first still thinks is its own. */
final class PoolerCheck {

    static final String NAME = "pooler";

    private static final int TRIES = 3;

    private PoolerCheck() {}

    static List<Finding> run(ServerChecks server, Catalog first, DataSource source) throws SQLException {
        long session = first.row(server.sessionQuery()).number(0);
        if (session == server.announcedSession(first.connection())) {
            return List.of(Level.OK.of(NAME, "This URL leads straight to the server."));
        }
        try (Connection other = source.getConnection()) {
            other.setAutoCommit(false);
            for (int i = 0; i < TRIES; i++) {
                boolean shared = new Catalog(other).row(server.sessionQuery()).number(0) == session
                        || first.row(server.sessionQuery()).number(0) != session;
                other.rollback();
                if (shared) {
                    return List.of(server.sharedSessions(NAME));
                }
            }
        }
        return List.of(Level.OK.of(
                NAME, "This URL leads through a pooler in session mode, where everything but a change feed works."));
    }
}
