package dev.waybill.internal.deliver.endpoints;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.DeliveryStore;
import dev.waybill.internal.store.EndpointQueueStore;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.spi.EndpointTransport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One endpoint's turn: what follows from its calls that have ended, and which begin. It reads no clock and no database. */
final class Turn {

    /** From so many deliveries in a row that fail, the endpoint as a whole backs off. */
    static final int FAILURES_OF_AN_OUTAGE = 3;

    /** A delivery that has grown old in a backlog or a pause still gets so many, which take half an hour by default. */
    private static final int LEAST_TRIES = 12;

    /** A call begins within this time of its turn, or not at all. */
    static final Duration TIME_TO_BEGIN = Duration.ofSeconds(5);

    private static final Duration LEASE_MARGIN = TIME_TO_BEGIN.plusSeconds(2);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
    private static final Duration BURST = Duration.ofMillis(20);
    private static final Duration CROWDED_LOOK = Duration.ofMillis(200);
    private static final Duration PAUSED_LOOK = Duration.ofSeconds(1);

    /** Nothing announces a change to an endpoint, so one that waits is looked at this often. */
    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(30);

    /** What is the same for all turns of a round. */
    record Rules(EndpointTransport.Options options, Retry retry, Capacity capacity, long node, Instant now) {}

    final EndpointRow endpoint;

    /** Whether the endpoint has been changed while it was failing, which may have mended it. */
    final boolean mended;

    private final Rules rules;
    private final Instant now;
    private final boolean paused;
    private final List<Call> running;
    private final boolean anothers;
    private final EndpointQueueStore.Queue before;

    private Instant notBefore;
    private Instant nextSlot;
    private @Nullable Instant heldUntil;
    private @Nullable Instant failingSince;
    private int failures;
    private boolean disabled;

    /** When it has something to do again, apart from its running calls. */
    private @Nullable Instant dueAt;

    Turn(Rules rules, EndpointQueueStore.Queue queue, EndpointRow endpoint, boolean paused, List<Call> running) {
        this.rules = rules;
        this.now = rules.now();
        this.before = queue;
        this.endpoint = endpoint;
        this.paused = paused;
        this.running = new ArrayList<>(running);
        this.heldUntil = queue.heldUntil();
        this.anothers = queue.holder() != rules.node() && heldUntil != null && heldUntil.isAfter(now);
        this.disabled = endpoint.disabledReason() != null;
        boolean changed = queue.revision() != endpoint.revision();
        this.mended = changed && queue.failingSince() != null;
        this.failingSince = changed ? null : queue.failingSince();
        this.failures = changed ? 0 : queue.failures();
        this.notBefore = changed ? Instant.EPOCH : Objects.requireNonNullElse(queue.notBefore(), Instant.EPOCH);
        this.nextSlot = Objects.requireNonNullElse(queue.nextSlot(), Instant.EPOCH);
        if (changed) {
            // Its rate limit may be higher now.
            nextSlot = Collections.min(List.of(nextSlot, now.plus(interval())));
        }
        this.dueAt = now;
    }

    /** Takes note of a result. Returns when its delivery is tried again, or null if it has ended. */
    @Nullable
    Instant ended(Call.Result result) {
        Call call = result.call();
        EndpointTransport.Answer answer = result.answer();
        if (isAboutThisEndpoint(result)) {
            if (answer.isSuccess()) {
                failures = 0;
                failingSince = null;
            } else {
                failed(call, answer);
            }
        }
        int tries = call.delivery().tries() + 1;
        boolean over = answer.isSuccess()
                || result.source() == Call.Source.PRUNED
                || tries >= rules.retry().attempts()
                || (tries >= LEAST_TRIES && hasLastedTooLong(call.delivery().queuedAt()));
        return over ? null : now.plus(backoff(tries));
    }

    /** After {@link #ended}: why the result should disable the endpoint, or null. */
    @Nullable
    String reasonToDisable(Call.Result result) {
        if (disabled || !isAboutThisEndpoint(result)) {
            return null;
        }
        if (result.answer().status() == 410) {
            return "It answered 410, which says that it is gone.";
        }
        return failingSince != null && hasLastedTooLong(failingSince)
                ? "Every call has failed for " + Text.of(rules.options().giveUpAfter()) + "."
                : null;
    }

    void disable() {
        disabled = true;
    }

    /** Whether what it is owed is now to be given up. Its running calls may still succeed, so they end first. */
    boolean givesUp() {
        return disabled && !anothers && running.isEmpty();
    }

    void gaveUpAll() {
        dueAt = null;
    }

    /** Which of its deliveries it needs to see, or null if it can begin no call. */
    DeliveryStore.@Nullable Wanted wanted() {
        if (anothers || givesUp()) {
            return null;
        }
        if (disabled || isFull()) {
            dueAt = null;
            return null;
        }
        if (paused || nextCall().isAfter(now)) {
            dueAt = paused ? now.plus(PAUSED_LOOK) : nextCall();
            return null;
        }
        return new DeliveryStore.Wanted(endpoint.id(), sight(), isInOutage() ? sight() : 0);
    }

    /** Returns the calls to begin, and adds to a list the deliveries that must wait behind their keys. */
    List<Call> choose(List<DeliveryStore.Head> heads, List<Long> waiting) {
        Comparator<DeliveryStore.Head> inLine =
                Comparator.comparing(DeliveryStore.Head::dueAt).thenComparing(DeliveryStore.Head::id);
        // What looks like an outage may be a run of bad events, which only a newer one can show.
        List<DeliveryStore.Head> line = heads.stream()
                .distinct()
                .sorted(isInOutage() ? inLine.reversed() : inLine)
                .toList();
        List<Call> chosen = new ArrayList<>();
        dueAt = null;
        for (DeliveryStore.Head head : line) {
            if (isRunning(other -> other.id() == head.id())) {
                continue;
            }
            if (head.dueAt().isAfter(now)) {
                lookAt(head.dueAt());
            } else if (head.behind()) {
                waiting.add(head.id());
                if (heads.size() >= sight() && !isFull()) {
                    lookAt(now);
                }
            } else if (!isFull() && !isRunning(other -> other.orderKey() == head.orderKey())) {
                if (nextCall().isAfter(now)) {
                    lookAt(nextCall());
                } else if (!rules.capacity().hasRoomFor(endpoint.tenant(), failingSince != null)) {
                    lookAt(now.plus(CROWDED_LOOK));
                } else {
                    chosen.add(begin(head));
                }
            }
        }
        return chosen;
    }

    EndpointQueueStore.Queue queue() {
        long holder = anothers ? before.holder() : running.isEmpty() ? 0 : rules.node();
        if (holder == 0) {
            heldUntil = null;
        } else {
            // A database that has lost commits may have no lease for calls that are running.
            heldUntil = Objects.requireNonNullElse(heldUntil, leaseEnd());
            lookAt(later(heldUntil, now.plus(PAUSED_LOOK)));
        }
        if (mended) {
            lookAt(now);
        } else if (dueAt != null) {
            lookAt(now.plus(LONGEST_SLEEP));
        }
        return new EndpointQueueStore.Queue(
                endpoint.id(),
                dueAt,
                notBefore,
                nextSlot,
                holder,
                heldUntil,
                failingSince,
                failures,
                endpoint.revision());
    }

    private void failed(Call call, EndpointTransport.Answer answer) {
        failingSince = Objects.requireNonNullElse(failingSince, now);
        // Retries do not count, or one bad event would slow all others. Calls that began together count once.
        if (call.delivery().tries() == 0 && call.failures() == failures) {
            failures++;
        }
        Duration pause = Collections.min(List.of(answer.retryAfter(), LONGEST_RETRY_AFTER));
        if (isInOutage()) {
            notBefore = later(notBefore, now.plus(backoff(failures - FAILURES_OF_AN_OUTAGE + 1)));
        } else if (pause.isZero() && answer.status() == 429) {
            pause = backoff(1);
        }
        notBefore = later(notBefore, now.plus(pause));
    }

    private Call begin(DeliveryStore.Head head) {
        Call call = new Call(head, endpoint, now, failures, failingSince != null);
        rules.capacity().take(call);
        running.add(call);
        heldUntil = leaseEnd();
        if (endpoint.rateCalls() > 0) {
            nextSlot = later(nextSlot, now.minus(BURST)).plus(interval());
        }
        return call;
    }

    private Instant nextCall() {
        return later(notBefore, nextSlot);
    }

    private Duration interval() {
        return endpoint.ratePeriod().dividedBy(Math.max(1, endpoint.rateCalls()));
    }

    private boolean isAboutThisEndpoint(Call.Result result) {
        return result.source() == Call.Source.ENDPOINT
                && result.call().endpoint().revision() == endpoint.revision();
    }

    private boolean isFull() {
        boolean several = failingSince == null && rules.capacity().hasRoomForSecondCalls();
        return running.size() >= (several ? rules.options().concurrency() : 1);
    }

    private boolean isRunning(Predicate<DeliveryStore.Head> test) {
        return running.stream().map(Call::delivery).anyMatch(test);
    }

    private boolean isInOutage() {
        return failures >= FAILURES_OF_AN_OUTAGE;
    }

    /** Enough to see past those that are running, and to pass a busy key's at some speed. */
    private int sight() {
        return rules.options().concurrency() + 16;
    }

    private boolean hasLastedTooLong(Instant since) {
        return !since.plus(rules.options().giveUpAfter()).isAfter(now);
    }

    private Instant leaseEnd() {
        return now.plus(rules.options().timeout()).plus(LEASE_MARGIN);
    }

    private Duration backoff(int attempt) {
        return Backoff.after(attempt, rules.retry().firstDelay(), rules.retry().maxDelay());
    }

    private void lookAt(Instant time) {
        dueAt = dueAt == null || time.isBefore(dueAt) ? time : dueAt;
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
