package dev.waybill.internal.subscription;

import dev.waybill.Status;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.spi.Destination;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A relay, which sends while it holds its lane. */
public record RelaySubscription(
        Terms terms,
        Routes<Wanted> routes,
        Destination destination,
        int lanes,
        @Nullable Duration maxOutage,
        boolean wantsIncoming)
        implements Subscription {

    /** All of a relay's types go the same way. */
    public record Wanted(TypePattern pattern) implements Routes.Matching {}

    @Override
    public Status.Kind kind() {
        return Status.Kind.RELAY;
    }
}
