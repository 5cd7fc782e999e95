package dev.waybill.cli;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.MariaDbDataSource;

/** Connections to MySQL or MariaDB. By itself the driver takes settings only as a URL, and cannot merely prefer TLS. */
final class MySqlSource extends MariaDbDataSource {

    private static final String NO_TLS = "ssl not enabled in the server";

    private final MySqlUrl url;
    private final Configuration asked;
    private final Configuration withoutTls;

    /** The URL's own settings win over the defaults. */
    MySqlSource(MySqlUrl url, Map<String, String> defaults) {
        this.url = url;
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.put("allowLocalInfile", "false");
        settings.putAll(defaults);
        settings.putAll(url.settings());
        asked = configuration(url.address(), settings);
        settings.put("sslMode", "disable");
        withoutTls = configuration(url.address(), settings);
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return Driver.connect(asked);
        } catch (SQLException e) {
            if (mayGoOnWithoutTls(e)) {
                return Driver.connect(withoutTls);
            }
            throw e;
        }
    }

    /** Connects to find out. Any other failure leaves TLS on. */
    boolean doesWithoutTls() {
        if (!url.prefersTls()) {
            return false;
        }
        try (Connection probe = Driver.connect(asked)) {
            return false;
        } catch (SQLException e) {
            return mayGoOnWithoutTls(e);
        }
    }

    private boolean mayGoOnWithoutTls(SQLException error) {
        return url.prefersTls() && String.valueOf(error.getMessage()).contains(NO_TLS);
    }

    private static Configuration configuration(String address, Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        try {
            return Objects.requireNonNull(Configuration.parse(address, properties));
        } catch (SQLException | IllegalArgumentException e) {
            throw CommandFailure.usage("The URL has a wrong value: " + ErrorLine.of(e));
        }
    }
}
