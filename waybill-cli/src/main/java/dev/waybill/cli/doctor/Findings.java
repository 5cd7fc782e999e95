package dev.waybill.cli.doctor;

import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Wording that both databases share. */
final class Findings {

    /** One check. */
    interface Look {
        List<Finding> run() throws SQLException;
    }

    private Findings() {}

    static List<Finding> orOk(List<Finding> found, String check, String text) {
        return found.isEmpty() ? List.of(Level.OK.of(check, text)) : found;
    }

    static Finding ofGrants(String role, List<String> mend) {
        return mend.isEmpty()
                ? Level.OK.of(ServerChecks.GRANTS, role + " has all that a node needs.")
                : new Finding(
                        ServerChecks.GRANTS,
                        Level.PROBLEM,
                        role + " lacks privileges that a node needs. As the owner, run:",
                        mend);
    }

    /** It leaves out the transaction's SQL, which may hold anyone's data. */
    static Finding ofTransaction(String session, String who, long seconds, boolean writes, long blocked, String end) {
        String harm = blocked > 0
                ? "It blocks " + Words.count(blocked, "other session")
                : "It keeps old rows from being cleaned up"
                        + (writes ? ", and holds any key that it has published on" : "");
        return (blocked > 0 ? Level.PROBLEM : Level.WARNING)
                .of(
                        ServerChecks.TRANSACTIONS,
                        "Session " + session + " (" + who + ") has had a transaction open for "
                                + Words.duration(Duration.ofSeconds(seconds)) + ". " + harm
                                + ". Let it finish, or roll it back:",
                        end);
    }
}
