package dev.waybill;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole installation, as the database sees it.
 *
 * @param setAside how many messages wait for a person, for each inbox that has any
 * @param head the log's last position
 * @param tableBytes each table with its indexes, by its name without the prefix
 */
public record Status(
        List<Subscription> subscriptions,
        Map<String, Long> setAside,
        long head,
        Duration logRetention,
        Duration claimRetention,
        Map<String, Long> tableBytes) {

    /** How a subscription delivers. A webhook is external. */
    public enum Kind {
        TRANSACTIONAL,
        EXTERNAL,
        RELAY
    }

    /**
     * One subscription.
     *
     * @param unattended whether no node that serves it has polled lately
     * @param stalled whether it has had work and made no progress for twice its timeout, and at least 5 s
     * @param serviceDownSince since when its external listener has said so, or its broker has not confirmed
     * @param backlog the events still to be applied, with those retrying and waiting, and without the FAILED
     * @param exact false if the backlog was too large to count, and is an estimate
     * @param oldest the age of the oldest event that is not done, FAILED ones included
     * @param holdsPruningBack whether it still needs events that are older than the log's retention
     */
    public record Subscription(
            String name,
            Kind kind,
            List<String> types,
            int lanes,
            boolean paused,
            boolean unattended,
            boolean stalled,
            @Nullable Instant serviceDownSince,
            long backlog,
            boolean exact,
            @Nullable Duration oldest,
            long retrying,
            long waiting,
            long failed,
            Instant lastProgress,
            boolean holdsPruningBack) {}

    /** Judged by progress: what needs a person. A subscription that a person has paused is not a problem. */
    public Health health() {
        List<String> problems = new ArrayList<>();
        for (Subscription each : subscriptions) {
            if (each.failed() > 0) {
                problems.add(each.name() + " has " + each.failed() + " FAILED. Retry or skip them.");
            }
            if (each.paused()) {
                continue;
            }
            if (each.unattended()) {
                problems.add(each.name() + " is served by no node. Start one, or remove the subscription.");
            } else if (each.serviceDownSince() != null) {
                problems.add(each.name() + " has found its service down since " + each.serviceDownSince() + ".");
            } else if (each.stalled()) {
                problems.add(
                        each.name() + " has work and makes no progress. See the nodes' logs and the database's locks.");
            }
        }
        setAside.forEach((inbox, count) -> problems.add(
                "The inbox " + inbox + " has " + count + " set aside. Take them in again, or discard them."));
        return new Health(problems);
    }
}
