package dev.waybill.spring.actuate;

import dev.waybill.Health;
import dev.waybill.Operations;
import dev.waybill.Status;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The endpoint's answers. Times are ISO 8601 text and ages are seconds, whatever mapper writes them. */
final class Descriptors {

    private Descriptors() {}

    /**
     * All nodes' progress, and this node's own state.
     *
     * @param problems what needs a person, in the whole installation
     * @param nodeProblems what is in the way of the node that answers
     */
    record Installation(
            boolean healthy,
            List<String> problems,
            List<String> nodeProblems,
            long head,
            List<Subscription> subscriptions,
            Map<String, Long> setAside)
            implements OperationResponseBody {

        static Installation of(Status status, Health node) {
            Health all = status.health();
            return new Installation(
                    all.healthy() && node.healthy(),
                    all.problems(),
                    node.problems(),
                    status.head(),
                    status.subscriptions().stream().map(Subscription::of).toList(),
                    status.setAside());
        }
    }

    record Subscription(
            String name,
            String kind,
            List<String> types,
            boolean paused,
            boolean unattended,
            boolean stalled,
            @Nullable String serviceDownSince,
            long backlog,
            boolean exact,
            @Nullable Long oldestSeconds,
            long retrying,
            long waiting,
            long failed,
            String lastProgress) {

        static Subscription of(Status.Subscription it) {
            Duration oldest = it.oldest();
            return new Subscription(
                    it.name(),
                    it.kind().name().toLowerCase(Locale.ROOT),
                    it.types(),
                    it.paused(),
                    it.unattended(),
                    it.stalled(),
                    Objects.toString(it.serviceDownSince(), null),
                    it.backlog(),
                    it.exact(),
                    oldest == null ? null : oldest.toSeconds(),
                    it.retrying(),
                    it.waiting(),
                    it.failed(),
                    it.lastProgress().toString());
        }
    }

    record SubscriptionDetail(Subscription subscription, List<Failure> failures) implements OperationResponseBody {

        static SubscriptionDetail of(Status.Subscription subscription, List<Operations.FailureGroup> groups) {
            return new SubscriptionDetail(
                    Subscription.of(subscription),
                    groups.stream().map(Failure::of).toList());
        }
    }

    record Failure(String error, long count, long waitingBehind, String firstFailed, String lastFailed) {

        static Failure of(Operations.FailureGroup it) {
            return new Failure(
                    it.error(),
                    it.count(),
                    it.waitingBehind(),
                    it.firstFailed().toString(),
                    it.lastFailed().toString());
        }
    }
}
