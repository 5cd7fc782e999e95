package dev.waybill;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * From where a subscription reads the log again. Its claims still stop second effects, so a plain replay delivers only
 * what it never had, such as events from before its {@link StartFrom}. A relay has no claims, and sends
 * again all that was not skipped. It is immutable.
 */
public final class Replay {

    private final String subscription;
    private final long position;
    private final @Nullable Instant time;
    private final boolean rebuild;
    private final boolean dryRun;

    private Replay(String subscription, long position, @Nullable Instant time, boolean rebuild, boolean dryRun) {
        this.subscription = Names.label("subscription name", subscription);
        this.position = position;
        this.time = time;
        this.rebuild = rebuild;
        this.dryRun = dryRun;
    }

    /** From this position on. The log's first is 1. */
    public static Replay from(String subscription, long position) {
        if (position < 1) {
            throw new IllegalArgumentException("The position is " + position + ". Give 1 or more.");
        }
        return new Replay(subscription, position, null, false, false);
    }

    /** From the first event that reached the log at this time or later. */
    public static Replay from(String subscription, Instant time) {
        return new Replay(subscription, 0, Arguments.time("time", time), false, false);
    }

    /**
     * Forgets the claims, failures and skips of those events too, so that <em>every effect happens again</em>. An
     * external listener must be paused.
     */
    public Replay rebuild() {
        return new Replay(subscription, position, time, true, dryRun);
    }

    /** Changes nothing, and answers as the real thing would. */
    public Replay dryRun() {
        return new Replay(subscription, position, time, rebuild, true);
    }

    public String subscription() {
        return subscription;
    }

    /** It is 0 if a time is given. */
    public long position() {
        return position;
    }

    public @Nullable Instant time() {
        return time;
    }

    public boolean isRebuild() {
        return rebuild;
    }

    public boolean isDryRun() {
        return dryRun;
    }
}
