package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A {@code jdbc:mariadb:} or {@code jdbc:mysql:} URL in the words of MariaDB's driver, which serves both servers.
 *
 * @param address the URL without its parameters
 * @param settings the parameters, decoded, by names that ignore case
 * @param prefersTls whether to do without TLS if the server has none, as MySQL's driver does by default
 */
record MySqlUrl(String address, Map<String, String> settings, boolean prefersTls) {

    private static final String MARIADB = "jdbc:mariadb:";
    private static final String MYSQL = "jdbc:mysql:";
    private static final String HOST = "(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::[0-9]{1,5})?";
    static final String HOSTS = HOST + "(?:," + HOST + ")*+";
    /** Both drivers also take settings inside the list of hosts, where they would escape translation. */
    private static final Pattern ADDRESS =
            Pattern.compile("jdbc:(?:mysql|mariadb(?::sequential)?)://" + HOSTS + "/[^/;=&@\\p{Cntrl}]*");

    static boolean accepts(String url) {
        return url.startsWith(MARIADB) || url.startsWith(MYSQL);
    }

    static MySqlUrl parse(String url) {
        boolean mysql = url.startsWith(MYSQL);
        String[] halves = url.split("\\?", 2);
        if (!ADDRESS.matcher(halves[0]).matches()) {
            throw CommandFailure.usage("The URL must look like " + (mysql ? MYSQL : MARIADB) + "//HOST:PORT/NAME.");
        }
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String parameter : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            String value = pair.length == 1 ? "" : pair[1];
            if (!pair[0].isEmpty()) {
                settings.put(pair[0], mysql ? decode(value) : value);
            }
        }
        if (!mysql) {
            MySqlTls.checkMariaDb(settings);
            return new MySqlUrl(halves[0], settings, false);
        }
        boolean prefersTls = MySqlTls.translate(settings);
        return new MySqlUrl(MARIADB + decode(halves[0].substring(MYSQL.length())), settings, prefersTls);
    }

    @Override
    public String toString() {
        return address;
    }

    static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw CommandFailure.usage("The URL has a % that two hexadecimal digits do not follow. Write it as %25.");
        }
    }
}
