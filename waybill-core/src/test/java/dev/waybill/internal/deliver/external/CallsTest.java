package dev.waybill.internal.deliver.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ServiceGone;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CallsTest {

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();

    @Test
    void anEndedCallMakesNoRoomUntilItsResultIsTaken() {
        Calls calls = new Calls(new Calls.Runners(neverRun -> {}, timers, null), () -> {});
        StoredEvent event =
                new StoredEvent(1, "e", "/s", "t", null, 0, Instant.EPOCH, "a/b", null, new byte[0], false, null);
        Lease lease = new Lease(event, new Attempt(1, 1), 1, false, false, false, false, Duration.ZERO, null, false);
        Call call = new Call(1, null, lease, true, 0, calls::ended);
        calls.start(call, Duration.ofDays(1), Duration.ZERO);

        call.end(new Result.Threw(new ServiceGone("410")));

        assertThat(calls.room(1)).isZero();
        assertThat(calls.takeEnded()).containsExactly(call);
        assertThat(calls.room(1)).isOne();
    }
}
