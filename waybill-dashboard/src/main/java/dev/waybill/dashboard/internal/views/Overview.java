package dev.waybill.dashboard.internal.views;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.waybill.Status;
import dev.waybill.Throughput;
import dev.waybill.dashboard.internal.show.Sample;
import dev.waybill.dashboard.internal.show.Window;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Whether all is well.
 *
 * @param eventsPerSecond how many reached the log, over the last ten whole seconds
 */
public record Overview(
        Status status,
        double eventsPerSecond,
        Throughput throughput,
        @JsonIgnore Window window,
        @JsonIgnore List<Sample> history) {
    public static Overview read(Visit visit) {
        Window window = Window.named(visit.params().text("window").orElse("15m"));
        Status status = visit.readings().fresh();
        List<Long> seconds = visit.ofTheDatabase(operations -> operations.throughput(Duration.ofSeconds(1), 11))
                .counts();
        return new Overview(
                status,
                seconds.stream().limit(10).mapToLong(Long::longValue).average().orElse(0),
                visit.ofTheDatabase(operations -> operations.throughput(window.step(), window.steps())),
                window,
                visit.readings().history().samples());
    }

    @JsonProperty
    public boolean healthy() {
        return status.health().healthy();
    }

    @JsonProperty
    public List<String> problems() {
        return status.health().problems();
    }

    public long backlog() {
        return status.subscriptions().stream()
                .mapToLong(Status.Subscription::backlog)
                .sum();
    }

    public boolean exact() {
        return status.subscriptions().stream().allMatch(Status.Subscription::exact);
    }

    public long paused() {
        return status.subscriptions().stream()
                .filter(Status.Subscription::paused)
                .count();
    }

    public long pausedSchedules() {
        return status.schedules().stream().filter(Status.Schedule::paused).count();
    }

    public Optional<Duration> oldest() {
        return status.subscriptions().stream()
                .map(Status.Subscription::oldest)
                .filter(Objects::nonNull)
                .max(Duration::compareTo);
    }
}
