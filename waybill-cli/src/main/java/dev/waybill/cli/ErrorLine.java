package dev.waybill.cli;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.regex.Pattern;

/** An error as one line that holds no password and cannot steer a terminal. Drivers and parsers like to quote the URL that they were given. */
public final class ErrorLine {

    private static final Pattern USER_INFO = Pattern.compile("//\\S*@");
    /** Takes the rest of a quoted value, since a password may hold spaces. */
    private static final Pattern PASSWORD = Pattern.compile("(?i)(password=)(?:.*(?=['\"])|.*)");

    private ErrorLine() {}

    public static String of(Throwable error) {
        // A pool only says that it waited. Its own cause says for what.
        if (error.getCause() instanceof SQLTransientConnectionException waited
                && waited.getCause() instanceof SQLException cause) {
            return "Could not connect: " + of(cause);
        }
        return of(Objects.requireNonNullElse(error.getMessage(), error.toString()));
    }

    public static String of(String message) {
        String line = message.strip().replaceAll("\\s+", " ").replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
        return PASSWORD.matcher(USER_INFO.matcher(line).replaceAll("//***@")).replaceAll("$1***");
    }
}
