package dev.waybill.dashboard.internal.show;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** How far behind each subscription was at one time. */
public record Sample(Instant at, Map<String, Level> levels) {
    public record Level(long backlog, Duration lag) {
        static final Level NONE = new Level(0, Duration.ZERO);
    }

    Level of(String subscription) {
        return levels.getOrDefault(subscription, Level.NONE);
    }
}
