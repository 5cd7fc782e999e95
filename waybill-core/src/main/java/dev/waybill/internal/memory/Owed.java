package dev.waybill.internal.memory;

import dev.waybill.EventSummary;
import dev.waybill.FailedEvent;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.store.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event that a listener has yet to handle. Its times are by {@link MemoryLog#now}. */
final class Owed {

    final StoredEvent event;

    /** False from a failed attempt until a skip reaches its retry. */
    boolean ready = true;

    boolean done;
    int attempts;
    boolean uncertain;

    /** Null until an attempt fails. */
    @Nullable
    String error;

    /** When its retry is due. Null with an error means that it is FAILED. */
    @Nullable
    Instant due;

    private @Nullable Instant outageSince;
    private Instant failedAt = Instant.EPOCH;

    Owed(StoredEvent event) {
        this.event = event;
    }

    void failed(Instant now, @Nullable Duration delay, OutageMark mark, @Nullable String why) {
        ready = false;
        error = why;
        failedAt = now;
        due = delay == null ? null : now.plus(delay);
        outageSince = switch (mark) {
            case NONE, INFERRED -> null;
            case REPORTED -> Objects.requireNonNullElse(outageSince, now);
            case REPORTED_ANEW -> now;
        };
    }

    @Nullable
    Duration dueIn(Instant now) {
        return due == null ? null : Duration.between(now, due);
    }

    @Nullable
    Duration outage(Instant now) {
        return outageSince == null ? null : Duration.between(outageSince, now);
    }

    boolean isFailed() {
        return error != null && due == null;
    }

    void startAfresh() {
        ready = true;
        attempts = 0;
        error = null;
    }

    FailedEvent asFailed(String subscription) {
        EventSummary summary = new Summary(
                event.position(),
                event.id(),
                event.name().source(),
                event.type(),
                event.plainKey(),
                event.mark().tenant(),
                event.version(),
                event.time());
        return new Failed(subscription, summary, attempts, Objects.requireNonNull(error), failedAt);
    }

    private record Failed(String subscription, EventSummary event, int attempts, String error, Instant failedAt)
            implements FailedEvent {}

    private record Summary(
            long position,
            String id,
            String source,
            String type,
            @Nullable String key,
            @Nullable String tenant,
            long version,
            Instant time)
            implements EventSummary {}
}
