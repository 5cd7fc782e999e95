package dev.waybill.internal.deliver.external;

import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LogStore.LaneState;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An external listener's lanes, and whose turn it is. The shared lane gets every other turn, and the tenants' own lanes get
 * the rest in rotation. Other threads only say that there may be work. Times are the dispatcher's.
 */
final class Turns {

    static final long NEVER = Long.MAX_VALUE;

    private static final long MERGE_AGAIN_NANOS = Duration.ofSeconds(1).toNanos();

    /** Beside a backlog, new events of the shared lane gather for this long, so that each does not cost rounds of its own. */
    private static final long GATHER_NANOS = Duration.ofMillis(50).toNanos();

    /** What the dispatcher knows of one lane. */
    static final class Lane {
        final LaneRef ref;
        final String tenant;
        final AtomicBoolean logHasMore = new AtomicBoolean();
        final AtomicLong dueAt = new AtomicLong(NEVER);
        final AtomicBoolean mayMerge = new AtomicBoolean();

        /** Whether events were still due after its last lease. */
        boolean behind;

        /** Whether it has just taken in only a part of the log. That is no passing burst, however quickly it is called. */
        boolean leftMore;

        /** Only then does it take events in, so that a backlog stays in the log. */
        boolean nothingDue = true;

        private long mergeAt;

        private Lane(LaneRef ref, String tenant) {
            this.ref = ref;
            this.tenant = tenant;
        }

        long workAt() {
            return nothingDue && logHasMore.get() ? 0 : dueAt.get();
        }
    }

    private final Lane shared;
    private final NavigableMap<Integer, Lane> tenants = new ConcurrentSkipListMap<>();
    private boolean sharedHadLast;
    private int lastOfTenants;
    private long gatherUntil;

    Turns(LaneRef sharedLane) {
        shared = new Lane(sharedLane, "");
    }

    /** Takes all of the subscription's lanes that are not paused, and has the tenants' try to merge now and then. */
    void polled(List<LaneState> states, long now) {
        Set<Integer> numbers = states.stream().map(LaneState::number).collect(Collectors.toSet());
        tenants.keySet().retainAll(numbers);
        for (LaneState state : states) {
            Lane lane = state.tenant().isEmpty() ? shared : tenants.get(state.number());
            if (lane == null || !lane.tenant.equals(state.tenant())) {
                LaneRef ref = shared.ref;
                lane = new Lane(
                        new LaneRef(ref.subscription(), state.number(), ref.patterns(), ref.ordered()), state.tenant());
                tenants.put(state.number(), lane);
            }
            if (state.behind()) {
                lane.logHasMore.set(true);
            }
            if (!lane.tenant.isEmpty() && now >= lane.mergeAt) {
                lane.mergeAt = now + MERGE_AGAIN_NANOS;
                lane.mayMerge.set(true);
                lane.dueAt.set(0);
            }
        }
    }

    void forEach(Consumer<Lane> action) {
        action.accept(shared);
        tenants.values().forEach(action);
    }

    Lane of(String tenant) {
        return tenants.values().stream()
                .filter(lane -> lane.tenant.equals(tenant))
                .findFirst()
                .orElse(shared);
    }

    boolean hasOnlyShared() {
        return tenants.isEmpty();
    }

    long workAt() {
        return tenants.values().stream().mapToLong(Lane::workAt).reduce(shared.workAt(), Math::min);
    }

    /** Null if no lane has work by now. */
    @Nullable
    Lane next(long now) {
        Lane sharedIfReady = shared.workAt() <= now ? shared : null;
        if (sharedIfReady != null && !sharedHadLast && (shared.dueAt.get() <= now || now >= gatherUntil)) {
            return shared;
        }
        return Stream.concat(
                        tenants.tailMap(lastOfTenants, false).values().stream(),
                        tenants.headMap(lastOfTenants, true).values().stream())
                .filter(lane -> lane.workAt() <= now)
                .findFirst()
                .orElse(sharedIfReady);
    }

    /** The lane has taken in all that the log had for it. */
    void reachedHead(Lane lane, long now) {
        gatherUntil = lane.ref.isShared() ? now + GATHER_NANOS : gatherUntil;
    }

    void hadTurn(Lane lane) {
        sharedHadLast = lane.ref.isShared();
        lastOfTenants = sharedHadLast ? lastOfTenants : lane.ref.number();
    }
}
