package dev.waybill.cli;

import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** A database and its credentials. It shows itself without them. */
public final class Database {

    private static final String URL = "WAYBILL_URL";
    private static final String USER = "WAYBILL_USER";
    private static final String PASSWORD = "WAYBILL_PASSWORD";
    private static final Pattern CREDENTIALS_BEFORE_HOST = Pattern.compile("^[^/]*//[^?]*@");
    private static final int LOGIN_TIMEOUT_SECONDS = 10;

    private final String url;
    private final String user;
    private final String password;

    /** An empty user or password is left to the URL and the driver. */
    public Database(String url, String user, String password) {
        this.url = url;
        this.user = user;
        this.password = password;
    }

    /** The database at this URL, or else at the environment's, if either names one. */
    public static Optional<Database> from(@Nullable String url, Map<String, String> environment) {
        return Optional.ofNullable(url)
                .or(() -> Optional.ofNullable(environment.get(URL)).filter(value -> !value.isEmpty()))
                .map(found -> new Database(
                        found, environment.getOrDefault(USER, ""), environment.getOrDefault(PASSWORD, "")));
    }

    /** For a child process, whose command line anyone on the machine can read. */
    public Map<String, String> asEnvironment() {
        return Map.of(URL, url, USER, user, PASSWORD, password);
    }

    /** A new data source, without a pool. */
    public PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = parseUrl();
        if (source.getUser() == null && !user.isEmpty()) {
            source.setUser(user);
        }
        if (source.getPassword() == null && !password.isEmpty()) {
            source.setPassword(password);
        }
        if (source.getLoginTimeout() == 0) {
            source.setLoginTimeout(LOGIN_TIMEOUT_SECONDS);
        }
        return source;
    }

    /** Like {@link #dataSource}, once a connection has been made, so that every command explains a failure alike. */
    public PGSimpleDataSource reach() {
        PGSimpleDataSource source = dataSource();
        try (Connection probe = source.getConnection()) {
            return source;
        } catch (SQLException e) {
            String reason = e.getCause() instanceof UnknownHostException ? "The host is unknown." : ErrorLine.of(e);
            String message = "Could not connect to " + this + ": " + reason;
            // Refused or missing credentials, no such database, no right to it, or a bad value in the URL.
            boolean misconfigured = String.valueOf(e.getSQLState()).matches("28...|08004|3D000|42501|22023");
            throw misconfigured ? CommandFailure.usage(message) : CommandFailure.failed(message);
        }
    }

    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?&;].*", "").replaceFirst("//.*@", "//");
    }

    private PGSimpleDataSource parseUrl() {
        if (CREDENTIALS_BEFORE_HOST.matcher(url).find()) {
            throw CommandFailure.usage(
                    "The URL must look like jdbc:postgresql://HOST:PORT/NAME, with no user before the"
                            + " host. Put the user in WAYBILL_USER and the password in WAYBILL_PASSWORD.");
        }
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(url);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage("The URL must look like jdbc:postgresql://HOST:PORT/NAME.");
        }
        return source;
    }
}
