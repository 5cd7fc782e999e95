package dev.waybill.webhook;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which addresses a stranger's URL may lead to: those of the public internet, by IANA's registries of special purposes. */
final class AddressRule {

    private record Range(BigInteger first, int bytes, int hostBits) {

        static Range of(String text) {
            String[] halves = text.split("/", -1);
            byte[] address = literal(halves[0]).getAddress();
            return new Range(
                    new BigInteger(1, address), address.length, 8 * address.length - Integer.parseInt(halves[1]));
        }

        boolean has(byte[] address) {
            return address.length == bytes
                    && new BigInteger(1, address).xor(first).bitLength() <= hostBits;
        }
    }

    private static final List<Range> SPECIAL = Stream.of(
                    "0.0.0.0/8",
                    "10.0.0.0/8",
                    "100.64.0.0/10",
                    "127.0.0.0/8",
                    // Azure's own services, under an address that looks public.
                    "168.63.129.16/32",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.0.0.0/24",
                    "192.0.2.0/24",
                    "192.88.99.0/24",
                    "192.168.0.0/16",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "224.0.0.0/3",
                    // Teredo and 6to4, among these, wrap an IPv4 address.
                    "2001::/23",
                    "2001:db8::/32",
                    "2002::/16",
                    "3fff::/20")
            .map(Range::of)
            .toList();

    private static final Range GLOBAL_IPV6 = Range.of("2000::/3");

    /** How a network with only IPv6 reaches IPv4. */
    private static final Range NAT64 = Range.of("64:ff9b::/96");

    private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern LITERAL = Pattern.compile("\\[[0-9a-f:.]+]|(" + OCTET + "\\.){3}" + OCTET);

    /** Resolvers disagree on what other spellings of an address mean, such as {@code 0177.1} or {@code 0x7f000001}. */
    private static final Pattern NEVER_PUBLIC = Pattern.compile("\\[.*|(.*\\.)?(localhost|[0-9]+|0x[0-9a-f]*)\\.?");

    private AddressRule() {}

    static boolean isPublic(InetAddress address) {
        byte[] bytes = address.getAddress();
        byte[] reached = NAT64.has(bytes) ? Arrays.copyOfRange(bytes, 12, 16) : bytes;
        return (reached.length == 4 || GLOBAL_IPV6.has(reached))
                && SPECIAL.stream().noneMatch(range -> range.has(reached));
    }

    /** Judges a URL's host without looking it up. */
    static boolean mayBePublic(String host) {
        String lower = host.toLowerCase(Locale.ROOT);
        return LITERAL.matcher(lower).matches()
                ? isPublic(literal(lower))
                : !NEVER_PUBLIC.matcher(lower).matches();
    }

    private static InetAddress literal(String text) {
        try {
            return InetAddress.getByName(text);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("The URL's address is malformed.", e);
        }
    }
}
