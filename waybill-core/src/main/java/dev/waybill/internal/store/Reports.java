package dev.waybill.internal.store;

import dev.waybill.EventPage;
import dev.waybill.EventSummary;
import dev.waybill.FailedEvent;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Status;
import dev.waybill.Throughput;
import dev.waybill.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the operations API answers with. It exports only the interfaces, since a public record cannot gain a field. */
public final class Reports {

    private Reports() {}

    /** It is made of the source and the key as they are stored. */
    public record Summary(
            long position,
            String id,
            String storedSource,
            String type,
            @Nullable String storedKey,
            long version,
            Instant time)
            implements EventSummary {

        @Override
        public String source() {
            return TenantMark.plainSource(storedSource);
        }

        @Override
        public @Nullable String key() {
            return TenantMark.plainKey(storedSource, storedKey);
        }

        @Override
        public @Nullable String tenant() {
            TenantMark mark = TenantMark.in(storedSource);
            return mark.isNone() ? null : mark.name();
        }

        @Override
        public boolean tenantTrusted() {
            return TenantMark.in(storedSource).tenant() != null;
        }
    }

    public record TenantBacklog(String name, long backlog, long failed) implements Status.Tenant {}

    public record Refused(
            long id,
            Instant receivedAt,
            String inbox,
            String reason,
            int bodyBytes,
            boolean cut,
            boolean sealed,
            @Nullable String key,
            @Nullable String tenant,
            boolean waiting,
            long behind,
            long waitingBehind)
            implements SetAside {}

    public record Overview(
            Instant now,
            List<Status.Subscription> subscriptions,
            List<Status.Schedule> schedules,
            Map<String, Long> setAside,
            long head,
            @Nullable Instant prunedUntil,
            Duration logRetention,
            Duration claimRetention,
            Map<String, Long> tableBytes,
            List<Status.Tenant> tenants,
            Map<String, List<String>> tenantProblems)
            implements Status {}

    /**
     * One subscription's status.
     *
     * @param mostFailures how many attempts have failed, of the event that is still retried and has had the most
     * @param oldestFailedTwice the age of the oldest that is still retried after two
     */
    public record Standing(
            String name,
            Status.Kind kind,
            List<String> types,
            int lanes,
            boolean paused,
            List<String> pausedTenants,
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
            boolean holdsPruningBack,
            int mostFailures,
            @Nullable Duration oldestFailedTwice)
            implements Status.Subscription {

        @Override
        public boolean keepsFailing() {
            return mostFailures >= 10 || (oldestFailedTwice != null && oldestFailedTwice.toHours() >= 1);
        }
    }

    public record Traced(
            List<Trace.Journey> events,
            @Nullable Instant prunedUntil,
            @Nullable Instant cancelledAt) implements Trace {}

    public record Route(EventSummary event, List<Trace.Fate> fates) implements Trace.Journey {}

    public record Outcome(
            String subscription,
            Trace.State state,
            @Nullable Instant at,
            int attempts,
            @Nullable String error,
            @Nullable String behind,
            @Nullable String actor,
            @Nullable String reason)
            implements Trace.Fate {}

    public record Failure(String subscription, EventSummary event, int attempts, String error, Instant failedAt)
            implements FailedEvent {}

    public record Group(
            String subscription,
            String error,
            String example,
            long count,
            long waitingBehind,
            Instant firstFailed,
            Instant lastFailed)
            implements Operations.FailureGroup {}

    public record Owed(List<EventSummary> events, long next, List<EventSummary> inOutbox)
            implements Operations.Queued {}

    public record Change(
            long id, Instant at, String actor, String action, String subscription, String detail, String reason)
            implements Operations.Action {}

    public record Found(
            List<EventSummary> events,
            boolean more,
            long next,
            @Nullable Instant reached,
            @Nullable Instant prunedUntil)
            implements EventPage {}

    public record Counts(
            Instant start,
            Duration step,
            List<Long> counts,
            @Nullable Instant prunedUntil) implements Throughput {}
}
