package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.between;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The version of an event's type. It travels in a header, which brokers see as a CloudEvents extension. */
public final class TypeVersion {

    public static final String HEADER = "ce-typeversion";

    /** Stands for a header that holds no version. */
    static final int MALFORMED = 0;

    private static final int MAX = 999_999_999;
    private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,8}");
    private static final Pattern SUFFIX = Pattern.compile("@" + NUMBER + "$");

    private TypeVersion() {}

    public static int require(int version) {
        return between("The type's version", version, 1, MAX);
    }

    /** An event without the header has version 1. */
    public static int in(Map<String, String> headers) {
        String text = headers.getOrDefault(HEADER, "1");
        return NUMBER.matcher(text).matches() ? Integer.parseInt(text) : MALFORMED;
    }

    public static int in(@Nullable String storedHeaders) {
        return storedHeaders == null || !storedHeaders.contains(HEADER) ? 1 : in(Json.readHeaders(storedHeaders));
    }

    /** The name of a file, such as a schema, that is for one version. */
    public static String name(String type, int version) {
        return type + "@" + version;
    }

    /** The type in such a name. */
    public static String typeIn(String name) {
        return SUFFIX.matcher(name).replaceFirst("");
    }
}
