package dev.waybill.dashboard.internal.show;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import dev.waybill.Status;
import dev.waybill.Trace;
import java.util.Locale;

/**
 * A state in a word and a colour. The word is enough without the colour.
 *
 * @param tone a class of the style sheet
 */
public record Badge(String word, String tone) {
    public static Badge of(Status.Subscription each) {
        if (each.paused()) {
            return new Badge("Paused", "idle");
        }
        if (each.unattended()) {
            return new Badge("Unattended", "warn");
        }
        if (each.serviceDownSince() != null) {
            return new Badge("Service down", "bad");
        }
        if (each.stalled()) {
            return new Badge("Stalled", "bad");
        }
        if (each.failed() > 0) {
            return new Badge("FAILED events", "bad");
        }
        if (each.keepsFailing()) {
            return new Badge("Keeps failing", "bad");
        }
        return each.retrying() > 0 ? new Badge("Retrying", "warn") : new Badge("Running", "good");
    }

    public static Badge of(Status.Schedule each) {
        if (each.paused()) {
            return new Badge("Paused", "idle");
        }
        if (each.unattended()) {
            return new Badge("Unattended", "warn");
        }
        return each.overdue() ? new Badge("Overdue", "bad") : new Badge("Running", "good");
    }

    public static Badge of(Endpoint endpoint) {
        if (endpoint.disabledReason() != null) {
            return new Badge("Disabled", "idle");
        }
        return endpoint.failingSince() == null ? new Badge("Enabled", "good") : new Badge("Failing", "warn");
    }

    public static Badge of(EndpointDelivery.State state) {
        return switch (state) {
            case PENDING -> new Badge("Pending", "busy");
            case DELIVERED -> new Badge("Delivered", "good");
            case FAILED -> new Badge("FAILED", "bad");
        };
    }

    public static Badge of(Trace.State state) {
        return switch (state) {
            case NOT_WANTED -> new Badge("Not wanted", "idle");
            case SCHEDULED -> new Badge("Scheduled", "busy");
            case QUEUED -> new Badge("Queued", "busy");
            case WAITING -> new Badge("Waiting", "warn");
            case RUNNING -> new Badge("Running", "busy");
            case RETRYING -> new Badge("Retrying", "warn");
            case FAILED -> new Badge("FAILED", "bad");
            case APPLIED -> new Badge("Applied", "good");
            case SKIPPED -> new Badge("Skipped", "idle");
            case EXPIRED -> new Badge("Expired", "idle");
            case STALE -> new Badge("Stale", "idle");
            case SET_ASIDE -> new Badge("Set aside", "warn");
        };
    }

    /** An operator's action. Those that lose or repeat something stand out. */
    public static Badge ofAction(String action) {
        return new Badge(
                action,
                switch (action) {
                    case "skip",
                            "discard",
                            "remove",
                            "remove tenant",
                            "narrow",
                            "rebuild",
                            "rewind",
                            "skip occurrences",
                            "remove schedule" -> "bad";
                    case "pause", "doubt", "pause schedule", "publish late" -> "warn";
                    default -> "busy";
                });
    }

    public static String kind(Status.Subscription each) {
        return each.kind().name().toLowerCase(Locale.ROOT);
    }
}
