package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.rabbitmq.client.Address;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An AMQP URI. The client's own parser takes one host only, and quotes the password in its errors. */
record BrokerUri(
        boolean secure, @Nullable String user, @Nullable String password, List<Address> hosts, String virtualHost) {

    private static final Pattern URI = Pattern.compile("(?i)amqp(?<secure>s)?://"
            + "(?:(?<user>[^:@/?#]*)(?::(?<password>[^@/?#]*))?@)?"
            + "(?<hosts>[^@/?#]*)(?:/(?<vhost>[^@/?#]*))?(?<options>\\?[^@]*)?");
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

    static BrokerUri parse(String text) {
        Matcher uri = URI.matcher(Checks.required("RabbitMQ URI", text).strip());
        if (!uri.matches()) {
            throw malformed("is malformed");
        }
        if (uri.group("options") != null) {
            throw malformed("has options after a ?, which would have no effect");
        }
        boolean secure = uri.group("secure") != null;
        List<Address> hosts = new ArrayList<>();
        for (String host : uri.group("hosts").split(",", -1)) {
            hosts.add(address(host.strip(), secure ? 5671 : 5672));
        }
        String virtualHost = decode(uri.group("vhost"));
        return new BrokerUri(
                secure,
                decode(uri.group("user")),
                decode(uri.group("password")),
                List.copyOf(hosts),
                virtualHost == null || virtualHost.isEmpty() ? "/" : virtualHost);
    }

    /** Without the user and the password. */
    @Override
    public String toString() {
        return (secure ? "amqps://" : "amqp://")
                + hosts.stream().map(Address::toString).collect(joining(","))
                + (virtualHost.equals("/") ? "" : "/" + virtualHost);
    }

    private static Address address(String text, int defaultPort) {
        Matcher host = HOST.matcher(text);
        if (!host.matches()) {
            throw malformed("has a malformed host or port");
        }
        int port = host.group(2) == null ? defaultPort : Integer.parseInt(host.group(2));
        if (port < 1 || port > 65_535) {
            throw malformed("has a port outside 1 to 65535");
        }
        return new Address(host.group(1), port);
    }

    private static @Nullable String decode(@Nullable String part) {
        try {
            return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw malformed("has a % without two hexadecimal digits");
        }
    }

    private static IllegalArgumentException malformed(String fault) {
        return new IllegalArgumentException("The RabbitMQ URI " + fault
                + ". Write amqp://user:password@host:5672,host2:5672/vhost, or amqps:// for TLS,"
                + " and percent-encode @ / ? # and % within a part.");
    }
}
