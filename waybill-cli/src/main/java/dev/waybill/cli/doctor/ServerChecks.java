package dev.waybill.cli.doctor;

import dev.waybill.cli.status.Finding;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** What each database is asked in its own way. A check that finds nothing wrong says what it looked at. */
interface ServerChecks {

    String SERVER = "server";
    String GRANTS = "grants";
    String TRANSACTIONS = "transactions";
    String VACUUM = "vacuum";
    String CONSISTENCY = "consistency";

    List<Finding> server() throws SQLException;

    List<Finding> grants() throws SQLException;

    List<Finding> transactions(Duration longest) throws SQLException;

    List<Finding> vacuum() throws SQLException;

    /** How long the oldest committed event has waited for its position. */
    Duration outboxAge() throws SQLException;

    /** What the installation's own routine finds out of step: a subscription's id or none, a name, and two numbers. */
    List<Catalog.Row> inconsistencies() throws SQLException;

    /** A query for the id of the server's session. */
    String sessionQuery();

    /** The id that the driver was told when it connected, which a pooler makes up. */
    long announcedSession(Connection connection) throws SQLException;

    /** For a pooler that moves a client between sessions. */
    Finding sharedSessions(String check);
}
