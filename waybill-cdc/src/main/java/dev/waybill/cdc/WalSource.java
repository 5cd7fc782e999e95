package dev.waybill.cdc;

import dev.waybill.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's WAL, and the two kinds of connection that lead to it. */
record WalSource(JdbcUrl url, Pace pace) implements Source {

    private static final String DEFAULT_SCHEMA = """
            SELECT coalesce(
                (SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                 WHERE c.oid = to_regclass(quote_ident(?))),
                current_schema(), 'public') AS name""";

    private static final String SECONDS = String.valueOf(Pace.PATIENCE.toSeconds());
    private static final Map<String, String> ALWAYS =
            Map.of("ApplicationName", "waybill-cdc", "loginTimeout", SECONDS, "socketTimeout", SECONDS);

    @Override
    public Follower follower(Tables tables) {
        return new WalFollower(this, tables);
    }

    @Override
    public void check(@Nullable String schema, String prefix, Consumer<String> problems, Consumer<String> warnings)
            throws SQLException {
        String role;
        try (Connection connection = connect()) {
            WalSettings settings = WalSettings.read(connection);
            role = settings.role();
            settings.problems().forEach(problems);
            settings.roomProblem().ifPresent(problems);
            settings.warning().ifPresent(warnings);
            String resolved = schema != null
                    ? schema
                    : Sql.row(connection, DEFAULT_SCHEMA, prefix + "migration").text("name");
            new Publication(connection, new Tables(resolved, prefix)).check(problems, warnings);
        }
        connectForStream(role).close();
    }

    Connection connect() throws SQLException {
        return url.connect(ALWAYS);
    }

    Connection connectForStream(String role) throws SQLException {
        Map<String, String> settings = new HashMap<>(ALWAYS);
        settings.putAll(Map.of("replication", "database", "preferQueryMode", "simple", "assumeMinServerVersion", "14"));
        try {
            return url.connect(settings);
        } catch (SQLException e) {
            throw switch (Objects.requireNonNullElse(e.getSQLState(), "")) {
                case "42501" ->
                    new SetupException(
                            "The role may not read the WAL. Run ALTER ROLE " + role
                                    + " REPLICATION; or grant what your provider has in its place.",
                            e);
                case "08P01" ->
                    new SetupException(
                            "The server refuses a replication connection, as a pooler does. Give the feed a URL that"
                                    + " leads straight to PostgreSQL. " + e.getMessage(),
                            e);
                case "53300" ->
                    new SetupException("There is no room for the stream. Raise max_wal_senders. " + e.getMessage(), e);
                default -> throw e;
            };
        }
    }
}
