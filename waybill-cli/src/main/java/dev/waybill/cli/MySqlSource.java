package dev.waybill.cli;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** Connections to MySQL or MariaDB. The driver's own data source takes settings only as a URL, which cannot hold &. */
final class MySqlSource implements DataSource {

    private static final String NO_TLS = "ssl not enabled in the server";

    private final MySqlUrl url;
    private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The URL's own settings win over the defaults. */
    MySqlSource(MySqlUrl url, Map<String, String> defaults) {
        this.url = url;
        settings.put("allowLocalInfile", "false");
        settings.putAll(defaults);
        settings.putAll(url.settings());
        try {
            configuration(Map.of());
        } catch (SQLException | IllegalArgumentException e) {
            throw CommandFailure.usage("The URL has a wrong value: " + ErrorLine.of(e));
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return Driver.connect(configuration(Map.of()));
        } catch (SQLException e) {
            if (mayGoOnWithoutTls(e)) {
                return Driver.connect(configuration(Map.of("sslMode", "disable")));
            }
            throw e;
        }
    }

    /** Connects to find out. Any other failure leaves TLS on. */
    boolean doesWithoutTls() {
        if (!url.prefersTls()) {
            return false;
        }
        try (Connection probe = Driver.connect(configuration(Map.of()))) {
            return false;
        } catch (SQLException e) {
            return mayGoOnWithoutTls(e);
        }
    }

    private boolean mayGoOnWithoutTls(SQLException error) {
        return url.prefersTls() && String.valueOf(error.getMessage()).contains(NO_TLS);
    }

    private Configuration configuration(Map<String, String> overrides) throws SQLException {
        Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        merged.putAll(settings);
        merged.putAll(overrides);
        Properties properties = new Properties();
        properties.putAll(merged);
        return Objects.requireNonNull(Configuration.parse(url.address(), properties));
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The user is fixed.");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {
        // The driver logs through SLF4J.
    }

    @Override
    public void setLoginTimeout(int seconds) {
        // A pool calls this. The connectTimeout setting decides.
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("Not a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
