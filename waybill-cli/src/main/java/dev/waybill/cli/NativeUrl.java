package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * URLs as psql, the MySQL shell and hosting services write them: {@code postgres://user:password@host/name}. No driver
 * reads these, and {@link java.net.URI} finds no host in a list of them, or after a password that is not encoded.
 */
final class NativeUrl {

    private static final Pattern SCHEME = Pattern.compile("(postgres|postgresql|mysql|mariadb)://");
    private static final String PARAMETER = "[\\w.-]+=[^&]*";

    /** The credentials end at the first @ that leaves a whole address, so a password need not be percent-encoded. */
    private static final Pattern URL = Pattern.compile(SCHEME + "(?:(?<user>[^:/]*?)(?::(?<password>.*?))?@)??"
            + "(?<hosts>" + MySqlUrl.HOSTS + ")(?:/(?<name>[^/?@]*))?"
            + "(?:\\?(?<query>" + PARAMETER + "(?:&" + PARAMETER + ")*+)?)?");

    /** Where the drivers have other names than libpq and MySQL's clients. */
    private static final Map<String, String> POSTGRES_NAMES = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "loginTimeout",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "sslnegotiation", "sslNegotiation",
            "target_session_attrs", "targetServerType",
            "schema", "currentSchema",
            "search_path", "currentSchema");

    private static final Map<String, String> MYSQL_NAMES = Map.of("ssl-mode", "sslMode", "ssl-ca", "serverSslCert");

    /** Every @ may be the one that ends the password, so the work grows with the square of the length. */
    private static final int MAX_LENGTH = 8192;

    private NativeUrl() {}

    static boolean accepts(String url) {
        return SCHEME.matcher(url).lookingAt();
    }

    /** The URL's own credentials win over the given ones. */
    static Database toJdbc(String url, String user, String password) {
        if (url.length() > MAX_LENGTH) {
            throw CommandFailure.usage("The URL is longer than " + MAX_LENGTH + " characters.");
        }
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw CommandFailure.usage("The URL must look like " + url.substring(0, url.indexOf(':'))
                    + "://USER:PASSWORD@HOST:PORT/NAME. It needs a host, since Unix sockets are not supported.");
        }
        String kind = parts.group(1).startsWith("postgres") ? "postgresql" : parts.group(1);
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        String given = parts.group("query");
        for (String parameter : given == null ? new String[0] : given.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            query.add(setting(kind, pair[0], decode(pair[1])));
        }
        String name = encode(kind, decode(parts.group("name")));
        return new Database("jdbc:" + kind + "://" + parts.group("hosts") + "/" + name + query, user, password)
                .as(decode(parts.group("user")), decode(parts.group("password")));
    }

    /** pgjdbc ignores a name that it does not know, which could quietly weaken TLS or choose another server. */
    private static String setting(String kind, String name, String value) {
        if (!kind.equals("postgresql")) {
            return MYSQL_NAMES.getOrDefault(name, name) + "=" + encode(kind, value);
        }
        String own = POSTGRES_NAMES.getOrDefault(name, name);
        if (PGProperty.forName(own) == null) {
            throw CommandFailure.usage("PostgreSQL's JDBC driver would ignore the URL's " + name + ". Take it out.");
        }
        return own + "="
                + (own.equals("targetServerType") && value.equals("read-write") ? "primary" : encode(kind, value));
    }

    /** MariaDB's driver decodes nothing. */
    private static String encode(String kind, String text) {
        return kind.equals("mariadb") ? text : URLEncoder.encode(text, UTF_8);
    }

    /** Unlike in a JDBC URL, a plus is no space. */
    private static String decode(@Nullable String text) {
        return MySqlUrl.decode(Objects.requireNonNullElse(text, "").replace("+", "%2B"));
    }
}
