package dev.waybill.internal.background;

import dev.waybill.internal.check.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Errors as text that is safe to store and log, whatever their messages hold. */
public final class ErrorText {

    private static final int MAX_BYTES = 8 * 1024;
    private static final int MAX_LINE_BYTES = 500;
    private static final int MAX_CAUSES = 16;

    /** The frames from here down are the same for every error. */
    private static final Pattern ENGINE = Pattern.compile("dev\\.waybill\\.internal\\.(delivery|external|relay)\\.");

    private ErrorText() {}

    /** A stack trace in which each cause has its share of the room, so that the root cause is never cut away. */
    public static String of(Throwable error) {
        List<Throwable> chain = causes(error);
        int share = MAX_BYTES / chain.size() - 1;
        List<String> parts = new ArrayList<>();
        for (Throwable cause : chain) {
            StringBuilder part = new StringBuilder(parts.isEmpty() ? "" : "Caused by: ");
            part.append(headline(error, cause, share / 2));
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (part.length() > share
                        || ENGINE.matcher(frame.getClassName()).lookingAt()) {
                    break;
                }
                part.append("\n\tat ").append(frame);
            }
            parts.add(Text.clean(part.toString(), share));
        }
        return String.join("\n", parts);
    }

    /** Cuts text that was added to an error's. */
    public static String cut(String text) {
        return Text.clean(text, MAX_BYTES);
    }

    /** The error of a listener that took too long, with where it was. */
    public static Throwable timeout(Duration limit, StackTraceElement[] where) {
        Exception timeout =
                new TimeoutException("The listener did not return within its timeout of " + Text.of(limit) + ".");
        timeout.setStackTrace(where);
        return timeout;
    }

    /** The error and its root cause on one line. */
    public static String brief(Throwable error) {
        List<Throwable> chain = causes(error);
        String root =
                chain.size() == 1 ? "" : " (" + headline(error, chain.get(chain.size() - 1), MAX_LINE_BYTES) + ")";
        return (headline(error, chain.get(0), MAX_LINE_BYTES) + root).replaceAll("\\s+", " ");
    }

    /** The error and its causes, outermost first. Causes can form a ring. */
    public static List<Throwable> causes(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = original(error);
                cause != null && chain.size() < MAX_CAUSES && !chain.contains(cause);
                cause = original(cause.getCause())) {
            chain.add(cause);
        }
        return chain;
    }

    private static @Nullable Throwable original(@Nullable Throwable error) {
        return error instanceof Redacted redacted ? redacted.original : error;
    }

    private static String redact(Throwable outermost, String message) {
        Throwable error = outermost;
        for (int depth = 0; error != null && depth < MAX_CAUSES; depth++, error = error.getCause()) {
            if (error instanceof Redacted redacted) {
                return redacted.redaction.apply(message);
            }
        }
        return message;
    }

    private static String headline(Throwable outermost, Throwable error, int maxBytes) {
        String message;
        try {
            message = Objects.requireNonNullElse(error.getMessage(), "");
        } catch (RuntimeException e) {
            message = "(its getMessage() threw)";
        }
        return error.getClass().getName()
                + (message.isEmpty()
                        ? ""
                        : ": " + Text.clean(redact(outermost, Text.clean(message, maxBytes)), maxBytes));
    }
}
