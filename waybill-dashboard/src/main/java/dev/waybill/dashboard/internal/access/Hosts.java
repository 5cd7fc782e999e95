package dev.waybill.dashboard.internal.access;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that the dashboard answers to. Nothing here asks DNS, which whoever owns a name controls. */
public record Hosts(Set<String> named) {
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.[0-9]{1,3}){3}|\\[?(::1|0:0:0:0:0:0:0:1)(%[0-9a-z]+)?]?");

    public Hosts {
        named = Set.copyOf(named);
    }

    public static String checked(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (!lower.matches("[a-z0-9._-]+|\\[[0-9a-f:.]+]")) {
            throw new IllegalArgumentException(
                    "Give a host's name alone, such as ops.example.com, without a scheme, a port or a path.");
        }
        return lower;
    }

    static boolean isLoopback(String nameOrAddress) {
        return LOOPBACK.matcher(nameOrAddress).matches();
    }

    /** Whether a Host header has a loopback name or one that was given. */
    boolean knows(@Nullable String header) {
        String name = header == null ? "" : header.toLowerCase(Locale.ROOT).replaceFirst(":[0-9]+$", "");
        return isLoopback(name) || named.contains(name);
    }
}
