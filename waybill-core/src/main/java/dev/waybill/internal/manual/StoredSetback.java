package dev.waybill.internal.manual;

import dev.waybill.Event;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.ManualStore.Troubled;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

public record StoredSetback(
        String subscription,
        boolean paused,
        Event<byte[]> event,
        int attempts,
        String error,
        @Nullable Duration dueIn,
        @Nullable Duration outage)
        implements ManualDelivery.Setback {

    static ManualDelivery.Setback of(Troubled row) {
        return new StoredSetback(
                row.subscription(),
                row.paused(),
                ReceivedEvent.raw(row.event()),
                row.attempts(),
                row.error(),
                row.dueIn(),
                row.outage());
    }
}
