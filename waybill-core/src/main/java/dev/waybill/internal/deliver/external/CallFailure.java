package dev.waybill.internal.deliver.external;

import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.ServiceGone;
import dev.waybill.UnknownOutcome;
import dev.waybill.internal.background.ErrorText;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * What a call's exception says: whether the effect may be there, and when to try again.
 *
 * @param delay what the other side asked for, or zero
 */
record CallFailure(Kind kind, Effect effect, Duration delay) {

    enum Kind {
        ORDINARY,
        RETRY_AFTER,
        SERVICE_DOWN,
        PERMANENT,
        SERVICE_GONE
    }

    enum Effect {
        NONE,
        /** The exception does not say. Many clients' timeouts are plain runtime exceptions. */
        UNSTATED,
        UNKNOWN
    }

    /** The outermost exception that speaks of the effect decides that. Its causes may still say when to try again. */
    static CallFailure of(Throwable error) {
        List<Throwable> causes = ErrorText.causes(error);
        Effect said = Effect.UNSTATED;
        for (Throwable cause : causes) {
            Effect refused = said == Effect.UNSTATED ? Effect.NONE : said;
            if (cause instanceof ServiceDown down) {
                return new CallFailure(Kind.SERVICE_DOWN, refused, down.pause());
            } else if (cause instanceof RetryAfter later) {
                return new CallFailure(Kind.RETRY_AFTER, refused, later.delay());
            } else if (cause instanceof NoEffect) {
                said = refused;
            } else if (said == Effect.UNSTATED && cause instanceof UnknownOutcome) {
                said = Effect.UNKNOWN;
            } else if (said != Effect.UNKNOWN && cause instanceof PermanentFailure) {
                Kind kind = cause instanceof ServiceGone ? Kind.SERVICE_GONE : Kind.PERMANENT;
                return new CallFailure(kind, said, Duration.ZERO);
            }
        }
        return new CallFailure(Kind.ORDINARY, said == Effect.UNSTATED ? byType(causes) : said, Duration.ZERO);
    }

    private static Effect byType(List<Throwable> causes) {
        // A client that retries by itself keeps its earlier failures as suppressed ones, and those may have got
        // through.
        boolean neverConnected = neverConnected(causes)
                && causes.stream()
                        .flatMap(cause -> Stream.of(cause.getSuppressed()))
                        .map(ErrorText::causes)
                        .allMatch(CallFailure::neverConnected);
        if (neverConnected) {
            return Effect.NONE;
        }
        return brokeOff(causes) ? Effect.UNKNOWN : Effect.UNSTATED;
    }

    /** The HTTP client's module is not needed for a name. */
    private static boolean neverConnected(List<Throwable> causes) {
        return causes.stream()
                .anyMatch(cause -> cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException
                        || cause instanceof UnknownHostException
                        || cause.getClass().getName().equals("java.net.http.HttpConnectTimeoutException"));
    }

    private static boolean brokeOff(List<Throwable> causes) {
        return causes.stream()
                .anyMatch(cause -> cause instanceof IOException
                        || cause instanceof TimeoutException
                        || cause instanceof InterruptedException
                        || cause instanceof Error);
    }
}
