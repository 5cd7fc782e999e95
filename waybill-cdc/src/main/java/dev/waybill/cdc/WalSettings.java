package dev.waybill.cdc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a PostgreSQL server's settings mean for the feed. */
record WalSettings(Sql.Row server) {

    private static final String QUERY = """
            SELECT current_setting('wal_level') AS wal_level,
                   current_setting('synchronous_standby_names') AS standbys,
                   current_setting('max_slot_wal_keep_size') AS keep_size,
                   current_setting('max_replication_slots')::integer > (SELECT count(*) FROM pg_replication_slots) AS room,
                   pg_is_in_recovery() AS standby,
                   quote_ident(session_user) AS role,
                   pg_snapshot_xmax(pg_current_snapshot())::text AS next_transaction""";

    static WalSettings read(Connection connection) throws SQLException {
        return new WalSettings(Sql.row(connection, QUERY));
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (server.is("standby")) {
            problems.add("The server is a standby. Give the feed a URL that leads to the primary.");
        }
        if (!server.text("wal_level").equals("logical")) {
            problems.add("wal_level is " + server.text("wal_level") + ". Set it to logical, and restart the server.");
        }
        if (server.text("standbys").contains("*")) {
            problems.add("synchronous_standby_names has a *, so the feed would count as a standby, and confirm commits"
                    + " that no standby has. List the standbys by name.");
        }
        return problems;
    }

    /** Apart from the others, because a feed that runs has its slot already. */
    Optional<String> roomProblem() {
        return server.is("room")
                ? Optional.empty()
                : Optional.of("Every replication slot is taken, and each node needs one. Raise max_replication_slots,"
                        + " and restart the server.");
    }

    Optional<String> warning() {
        return server.text("keep_size").equals("-1")
                ? Optional.of("max_slot_wal_keep_size is not set. A node that freezes just as it opens its replication"
                        + " slot would keep WAL until it wakes or its connection ends. Set a limit, such as 10GB.")
                : Optional.empty();
    }

    /** Quoted for SQL, if need be. */
    String role() {
        return server.text("role");
    }

    long nextTransaction() {
        return Long.parseLong(server.text("next_transaction"));
    }
}
