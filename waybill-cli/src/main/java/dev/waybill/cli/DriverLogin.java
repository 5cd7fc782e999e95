package dev.waybill.cli;

import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A database as a URL that a bundled driver takes, for code that connects by itself and not through a data source. */
public record DriverLogin(
        String url, @Nullable String user, @Nullable String password) {

    /** It does not connect, and so counts on TLS where the URL only prefers it. */
    public static DriverLogin of(Database database) {
        return of(database, false);
    }

    /** Where the URL only prefers TLS, this asks the server whether it has any. */
    public static DriverLogin negotiated(Database database) {
        return of(database, database.dataSource() instanceof MySqlSource source && source.doesWithoutTls());
    }

    /** Without the credentials. */
    @Override
    public String toString() {
        return new Database(url, "", "").toString();
    }

    private static DriverLogin of(Database database, boolean withoutTls) {
        // Refuses a malformed URL.
        database.dataSource();
        String user = database.user().isEmpty() ? null : database.user();
        String password = database.password().isEmpty() ? null : database.password();
        if (!database.isMySql()) {
            Properties inUrl = Objects.requireNonNull(Driver.parseURL(database.url(), null));
            return new DriverLogin(
                    database.url(), inUrl.getProperty("user", user), inUrl.getProperty("password", password));
        }
        MySqlUrl parsed = MySqlUrl.parse(database.url());
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.putAll(parsed.settings());
        String ownUser = settings.remove("user");
        String ownPassword = settings.remove("password");
        if (withoutTls) {
            settings.put("sslMode", "disable");
        }
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        settings.forEach((name, value) -> {
            if (value.contains("&")) {
                throw CommandFailure.usage("The URL's " + name + " holds an &, which MariaDB's driver cannot take.");
            }
            query.add(name + "=" + value);
        });
        return new DriverLogin(
                parsed.address() + query,
                ownUser == null ? user : ownUser,
                ownPassword == null ? password : ownPassword);
    }
}
