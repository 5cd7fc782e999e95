package dev.waybill.internal.fields;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The headers in which senders prove who they are. */
public final class Credentials {

    /** Not every token: one for idempotency or paging is data. */
    private static final Pattern NAME = Pattern.compile(
            ".*(authorization|cookie|password|secret|(api|auth|access|secret|subscription|functions)[-_]?key"
                    + "|(\\bx|api|auth|access|refresh|\\bid|secret|session|security|private|gitlab|[cx]srf)[-_]?token)",
            Pattern.CASE_INSENSITIVE);

    private Credentials() {}

    public static boolean areIn(String header) {
        return NAME.matcher(header).matches();
    }

    /** For operators, and sorted. A broker's message keeps such headers, since there they may be the application's data. */
    public static Map<String, String> hidden(Map<String, String> headers) {
        Map<String, String> shown = new TreeMap<>(headers);
        shown.replaceAll((name, value) -> areIn(name) ? "(hidden)" : value);
        return shown;
    }
}
