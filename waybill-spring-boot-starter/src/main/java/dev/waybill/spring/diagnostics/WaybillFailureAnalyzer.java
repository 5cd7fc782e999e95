package dev.waybill.spring.diagnostics;

import dev.waybill.SetupException;
import dev.waybill.WaybillBuilder;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.SetupMistake;
import dev.waybill.spring.config.InvalidPropertiesException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;

/** Comes before Boot's analyzers, which would explain a deeper cause without saying what it means for Waybill. */
final class WaybillFailureAnalyzer implements FailureAnalyzer, Ordered {

    private static final String NO_CONNECTION = "Could not connect to the database";

    @Override
    public int getOrder() {
        return -10;
    }

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(100)
                .map(WaybillFailureAnalyzer::explain)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable FailureAnalysis explain(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof InvalidPropertiesException invalid) {
            return new FailureAnalysis(
                    "Waybill's properties are wrong:\n\n    " + String.join("\n    ", invalid.mistakes()),
                    "Make those changes. Their values are not shown, since they may be secrets.",
                    cause);
        }
        if (cause instanceof SetupMistake mistake) {
            return new FailureAnalysis("Waybill cannot start. " + mistake.problem, Remedies.of(mistake), cause);
        }
        if (cause instanceof SetupException || isRefusedByTheBuilder(cause)) {
            return new FailureAnalysis(
                    "Waybill cannot start. " + message,
                    "Make that change. A setting that it names is a property under waybill, or an attribute of the listener's annotation.",
                    cause);
        }
        if (cause instanceof WaybillException && message.startsWith(NO_CONNECTION)) {
            return new FailureAnalysis(
                    "Waybill cannot start. " + message,
                    "Start the database, or correct spring.datasource.url, .username and .password."
                            + " To run without Waybill, set waybill.enabled=false.",
                    cause);
        }
        return null;
    }

    /** Its messages say what to change. Any other such exception is a bug, whose stack trace is needed. */
    private static boolean isRefusedByTheBuilder(Throwable cause) {
        StackTraceElement[] stack = cause.getStackTrace();
        return cause instanceof IllegalArgumentException
                && Stream.of(stack)
                        .takeWhile(frame -> frame.getClassName().matches("(dev\\.waybill|java\\.util)\\..*"))
                        .anyMatch(frame -> frame.getClassName().equals(WaybillBuilder.class.getName()));
    }
}
