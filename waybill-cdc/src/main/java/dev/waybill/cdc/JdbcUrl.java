package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SetupException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC URL, taken apart. Drivers quote URLs in their errors and logs, so passwords go to them as properties, and no
 * error from here quotes the URL either.
 */
final class JdbcUrl {

    enum Driver {
        POSTGRESQL,
        MYSQL,
        MARIADB
    }

    /** The one server of a MySQL or MariaDB URL. */
    record Server(String host, int port) {}

    private static final Pattern SCHEME = Pattern.compile("jdbc:(postgresql|mysql|mariadb):");
    private static final Pattern ONE_SERVER = Pattern.compile(
            "(jdbc:[a-z]+://(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::([0-9]{1,5}))?)(?:/(.*))?", Pattern.DOTALL);
    private static final Pattern USER_INFO = Pattern.compile("^jdbc:[a-z:]+//[^/]*@");
    private static final Pattern STRAY_PASSWORD = Pattern.compile("(?i)(password|pwd)\\w{0,64}+\\s*+=");
    private static final int MYSQL_PORT = 3306;

    private final Driver driver;
    private final String address;
    /** As they were written, which is how they go back into a URL. */
    private final Map<String, String> open = new LinkedHashMap<>();

    private final Map<String, String> decoded = new LinkedHashMap<>();

    private JdbcUrl(Driver driver, String address) {
        this.driver = driver;
        this.address = address;
    }

    static JdbcUrl parse(String text, @Nullable String user, @Nullable String password) {
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            throw refuse("It must begin with jdbc:postgresql:, jdbc:mysql: or jdbc:mariadb:");
        }
        String[] halves = text.split("\\?", 2);
        if (USER_INFO.matcher(halves[0]).find()
                || STRAY_PASSWORD.matcher(halves[0]).find()) {
            throw refuse("Give the user and the password as arguments, or after the ?, and not before it.");
        }
        JdbcUrl url = new JdbcUrl(Driver.valueOf(scheme.group(1).toUpperCase(Locale.ROOT)), halves[0]);
        if (url.driver != Driver.POSTGRESQL) {
            url.server();
            url.database();
        }
        for (String parameter : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
            url.add(parameter);
        }
        url.replace("user", user);
        url.replace("password", password);
        return url;
    }

    Driver driver() {
        return driver;
    }

    Server server() {
        Matcher parts = oneServer();
        int port = parts.group(4) == null ? MYSQL_PORT : Integer.parseInt(parts.group(4));
        if (port < 1 || port > 65_535) {
            throw refuse("Its port must be from 1 to 65535.");
        }
        return new Server(parts.group(2) == null ? parts.group(3) : parts.group(2), port);
    }

    /** The database of a MySQL or MariaDB URL, or nothing. */
    String database() {
        return decode(Objects.requireNonNullElse(oneServer().group(5), ""));
    }

    /** The last value of the first of these parameters that it has, in whatever case they are spelt. */
    Optional<String> parameter(String... names) {
        for (String name : names) {
            Optional<String> value = decoded.entrySet().stream()
                    .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                    .map(Map.Entry::getValue)
                    .reduce((earlier, later) -> later);
            if (value.isPresent()) {
                return value;
            }
        }
        return Optional.empty();
    }

    /** Connects with these settings in place of the URL's. */
    Connection connect(Map<String, String> settings) throws SQLException {
        Properties properties = new Properties();
        decoded.forEach((name, value) -> {
            if (!open.containsKey(name)) {
                properties.setProperty(name, value);
            }
        });
        properties.putAll(settings);
        String url = forDriver(settings);
        try {
            DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new SetupException(
                    "No JDBC driver accepts " + this + ". Check the URL, and that its driver is on the class path.", e);
        }
        return DriverManager.getConnection(url, properties);
    }

    /** The binlog is the whole server's, and a user who may read it needs no right to any database. */
    String forDriver(Map<String, String> settings) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        open.forEach((name, written) -> {
            if (!settings.containsKey(name)) {
                query.add(written);
            }
        });
        return (driver == Driver.POSTGRESQL ? address : oneServer().group(1) + "/") + query;
    }

    @Override
    public String toString() {
        return address;
    }

    private void add(String written) {
        if (written.isEmpty()) {
            return;
        }
        String[] halves = written.split("=", 2);
        String name = halves[0];
        String value = halves.length == 1 ? "" : halves[1];
        decoded.remove(name);
        decoded.put(name, decode(value));
        if (name.toLowerCase(Locale.ROOT).contains("password")) {
            return;
        }
        if (STRAY_PASSWORD.matcher(value).find()) {
            throw refuse("A password is part of another parameter's value. Separate parameters with &.");
        }
        open.put(name, written);
    }

    /** MariaDB's driver takes values as they stand. */
    private String decode(String value) {
        try {
            return driver == Driver.MARIADB ? value : URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException quotesTheValue) {
            throw refuse("It has a % that two hexadecimal digits do not follow. Write it as %25.");
        }
    }

    private void replace(String name, @Nullable String value) {
        if (value != null) {
            open.keySet().removeIf(name::equalsIgnoreCase);
            decoded.keySet().removeIf(name::equalsIgnoreCase);
            decoded.put(name, value);
        }
    }

    private Matcher oneServer() {
        Matcher parts = ONE_SERVER.matcher(address);
        if (!parts.matches()) {
            throw refuse("A binlog is one server's, so name the primary alone, as in jdbc:"
                    + driver.name().toLowerCase(Locale.ROOT) + "://host:3306/database.");
        }
        return parts;
    }

    private static IllegalArgumentException refuse(String advice) {
        return new IllegalArgumentException("The change feed cannot use this URL. " + advice);
    }
}
