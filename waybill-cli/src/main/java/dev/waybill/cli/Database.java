package dev.waybill.cli;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** A database and its credentials. It shows itself without them. */
public final class Database {

    private static final String URL = "WAYBILL_URL";
    private static final String USER = "WAYBILL_USER";
    private static final String PASSWORD = "WAYBILL_PASSWORD";
    private static final Pattern CREDENTIALS_BEFORE_HOST = Pattern.compile("^[^/]*//[^?]*@");
    private static final String SHAPE =
            "postgres://USER@HOST:PORT/NAME or jdbc:postgresql://HOST:PORT/NAME, or the same with mysql or mariadb";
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

    /** The same credentials at another URL. */
    public Database at(String otherUrl) {
        return new Database(otherUrl, user, password);
    }

    /** The same URL with other credentials. An empty one stays as it is. */
    public Database as(String otherUser, String otherPassword) {
        return new Database(
                url, otherUser.isEmpty() ? user : otherUser, otherPassword.isEmpty() ? password : otherPassword);
    }

    /** For a child process, whose command line anyone on the machine can read. */
    public Map<String, String> asEnvironment() {
        return Map.of(URL, url, USER, user, PASSWORD, password);
    }

    /** Whether the URL is for MySQL or MariaDB, and not for PostgreSQL. */
    public boolean isMySql() {
        return MySqlUrl.accepts(url());
    }

    /** A new data source, without a pool. */
    public DataSource dataSource() {
        return dataSource(Map.of());
    }

    /** With settings of the driver, pgjdbc or MariaDB's, that apply unless the URL has its own. */
    public DataSource dataSource(Map<String, String> defaults) {
        if (NativeUrl.accepts(url)) {
            return jdbc().dataSource(defaults);
        }
        if (CREDENTIALS_BEFORE_HOST.matcher(url).find()) {
            throw CommandFailure.usage(
                    url.startsWith("jdbc:")
                            ? "A JDBC URL takes no user before the host. Leave out jdbc:, or use WAYBILL_USER and WAYBILL_PASSWORD."
                            : "The URL must look like " + SHAPE + ".");
        }
        Map<String, String> settings = new HashMap<>(
                isMySql()
                        ? Map.of("connectTimeout", String.valueOf(LOGIN_TIMEOUT_SECONDS * 1000))
                        : Map.of("loginTimeout", String.valueOf(LOGIN_TIMEOUT_SECONDS)));
        settings.putAll(defaults);
        if (!user.isEmpty()) {
            settings.put("user", user);
        }
        if (!password.isEmpty()) {
            settings.put("password", password);
        }
        return isMySql() ? new MySqlSource(MySqlUrl.parse(url), settings) : postgres(settings);
    }

    /** Like {@link #dataSource}, once a connection has been made, so that every command explains a failure alike. */
    public DataSource reach() {
        DataSource source = dataSource();
        try (Connection probe = source.getConnection()) {
            return source;
        } catch (SQLException e) {
            throw ConnectFailure.explain(this, e);
        }
    }

    /** Up to two connections, the first of them made. They work behind a pooler that knows no prepared statements. */
    public HikariDataSource pool() {
        return pool(Duration.ZERO);
    }

    /** Like {@link #pool()}. A statement fails if the server is silent for so long, unless that is zero. */
    public HikariDataSource pool(Duration patience) {
        HikariConfig config = new HikariConfig();
        config.setDataSource(dataSource(
                isMySql()
                        ? Map.of("socketTimeout", String.valueOf(patience.toMillis()))
                        : Map.of(
                                "socketTimeout",
                                String.valueOf(patience.toSeconds()),
                                "prepareThreshold",
                                "0",
                                "ApplicationName",
                                "waybill command")));
        config.setMaximumPoolSize(2);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(LOGIN_TIMEOUT_SECONDS * 1000L);
        try {
            return new HikariDataSource(config);
        } catch (PoolInitializationException e) {
            throw e.getCause() instanceof SQLException cause ? ConnectFailure.explain(this, cause) : e;
        }
    }

    @Override
    public String toString() {
        try {
            return url().replaceFirst("(?s)[?&;].*", "").replaceFirst("//.*@", "//");
        } catch (CommandFailure malformed) {
            return "a malformed URL";
        }
    }

    String url() {
        return jdbc().url;
    }

    String user() {
        return jdbc().user;
    }

    String password() {
        return jdbc().password;
    }

    private Database jdbc() {
        return NativeUrl.accepts(url) ? NativeUrl.toJdbc(url, user, password) : this;
    }

    private PGSimpleDataSource postgres(Map<String, String> defaults) {
        Properties inUrl = Driver.parseURL(url, null);
        if (inUrl == null) {
            throw CommandFailure.usage("The URL must look like " + SHAPE + ".");
        }
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        defaults.forEach((name, value) -> {
            if (!inUrl.containsKey(name)) {
                source.setProperty(Objects.requireNonNull(PGProperty.forName(name), name), value);
            }
        });
        return source;
    }
}
