package dev.waybill.dashboard.internal.views;

import dev.waybill.Status;
import dev.waybill.dashboard.internal.show.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Backlog and lag over the last minutes. The database keeps neither, so they are known only from when someone looked. */
final class History {
    private static final Duration KEPT = Duration.ofMinutes(15);
    private static final Duration LEAST_APART = Duration.ofSeconds(2);

    private final Deque<Sample> samples = new ArrayDeque<>();

    synchronized void add(Status status) {
        samples.removeIf(sample -> sample.at().isBefore(status.now().minus(KEPT)));
        if (!samples.isEmpty() && status.now().isBefore(samples.getLast().at().plus(LEAST_APART))) {
            return;
        }
        Map<String, Sample.Level> levels = new HashMap<>();
        for (Status.Subscription each : status.subscriptions()) {
            levels.put(
                    each.name(),
                    new Sample.Level(each.backlog(), Objects.requireNonNullElse(each.oldest(), Duration.ZERO)));
        }
        samples.addLast(new Sample(status.now(), levels));
    }

    synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }
}
