package dev.waybill;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The whole installation, as the database sees it. */
public interface Status {

    /** The database's clock, by which to judge every other time. */
    Instant now();

    /** By name. */
    List<Subscription> subscriptions();

    /** The schedules of recurring events, by name. */
    default List<Schedule> schedules() {
        return List.of();
    }

    /** How many messages wait for a person, for each inbox that has any. */
    Map<String, Long> setAside();

    /** The log's last position. */
    long head();

    /** How far back the log reaches: events sequenced up to then may be gone. Null if none are. */
    @Nullable
    Instant prunedUntil();

    Duration logRetention();

    Duration claimRetention();

    /** Each table with its indexes, by its name without the prefix. */
    Map<String, Long> tableBytes();

    /** The ten tenants with the most events that are owed or FAILED, the largest first. Large counts are estimates. */
    default List<Tenant> tenants() {
        return List.of();
    }

    /**
     * What needs a person in {@linkplain TenantDatabases tenants' own databases}, by tenant. Only a node that serves them
     * knows. They count in {@link #tenants} and {@link #health}, as they were up to 10 s ago, and in nothing else here.
     */
    default Map<String, List<String>> tenantProblems() {
        return Map.of();
    }

    /** One tenant's share of the work. An event counts once for each subscription that has it. */
    interface Tenant {

        String name();

        long backlog();

        long failed();
    }

    /** Judged by progress: what needs a person. What a person has paused is not a problem. */
    default Health health() {
        List<String> problems = new ArrayList<>();
        for (Subscription each : subscriptions()) {
            if (each.failed() > 0) {
                problems.add(each.name() + " has " + each.failed() + " FAILED. Retry or skip them.");
            }
            if (each.paused()) {
                continue;
            }
            if (each.unattended()) {
                problems.add(each.name() + " is served by no node. Start one, or remove the subscription.");
            } else if (each.serviceDownSince() != null) {
                problems.add(each.name() + " has found its service down, or nearly all its events failing, since "
                        + each.serviceDownSince() + ".");
            } else if (each.stalled()) {
                problems.add(
                        each.name() + " has work and makes no progress. See the nodes' logs and the database's locks.");
            } else if (each.keepsFailing()) {
                problems.add(each.name() + " has an event that keeps failing. It is still retried: mend the cause.");
            }
        }
        for (Schedule each : schedules()) {
            each.trouble().ifPresent(trouble -> problems.add("The schedule " + each.name() + " " + trouble));
        }
        setAside()
                .forEach((inbox, count) -> problems.add(
                        "The inbox " + inbox + " has " + count + " set aside. Take them in again, or discard them."));
        tenantProblems()
                .forEach((tenant, own) -> own.forEach(problem -> problems.add("Tenant " + tenant + ": " + problem)));
        return new Health(problems);
    }

    /** One schedule, with the definition that is in force. */
    interface Schedule {

        String name();

        String cron();

        String zone();

        /** The type of its events. */
        String type();

        dev.waybill.Schedule.CatchUp catchUp();

        boolean paused();

        /** The time of the last occurrence that was published, manual ones aside. */
        @Nullable
        Instant last();

        /** The time of the first occurrence that is neither published nor skipped. It can be past. */
        Instant next();

        /** When an operator asked for an occurrence that is not published yet. */
        @Nullable
        Instant requested();

        /** Whether no node has served it in the last 20 s. */
        boolean unattended();

        /** Whether an occurrence should have been published over a minute ago. */
        boolean overdue();

        /** What needs a person, as the rest of a sentence that begins with the schedule. */
        default Optional<String> trouble() {
            if (unattended() && (!paused() || overdue())) {
                return Optional.of("is served by no node. Start one, or remove the schedule.");
            }
            return overdue()
                    ? Optional.of("has an occurrence that is overdue. See the nodes' logs.")
                    : Optional.empty();
        }
    }

    /** How a subscription delivers. A webhook is external. */
    enum Kind {
        TRANSACTIONAL,
        EXTERNAL,
        RELAY
    }

    /** One subscription. */
    interface Subscription {

        String name();

        Kind kind();

        /** The type patterns that it wants. */
        List<String> types();

        int lanes();

        boolean paused();

        /** The tenants for which it is paused, while it may go on for the others. */
        default List<String> pausedTenants() {
            return List.of();
        }

        /** Whether no node that serves it has polled lately. */
        boolean unattended();

        /** Whether it has had work and made no progress for twice its timeout, and at least 5 s. */
        boolean stalled();

        /** Since when its external listener has said so, its broker has not confirmed, or nearly everything has failed. */
        @Nullable
        Instant serviceDownSince();

        /** Whether an event that is still retried has failed ten times, or has failed twice and is over an hour old. */
        default boolean keepsFailing() {
            return false;
        }

        /** The events still to be applied, with those retrying and waiting, and without the FAILED. */
        long backlog();

        /** False if the backlog was too large to count, and is an estimate. */
        boolean exact();

        /** The age of the oldest event that is not done, FAILED ones included. */
        @Nullable
        Duration oldest();

        long retrying();

        /** The events that wait behind an earlier one of their key. */
        long waiting();

        long failed();

        Instant lastProgress();

        /** Whether it still needs events that are older than the log's retention. */
        boolean holdsPruningBack();
    }
}
