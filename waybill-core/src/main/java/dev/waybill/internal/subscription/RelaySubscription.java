package dev.waybill.internal.subscription;

import dev.waybill.Status;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.spi.Destination;
import dev.waybill.spi.EndpointTransport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A relay, which sends while it holds its lane. It has either a broker or customers' endpoints. */
public record RelaySubscription(
        Terms terms,
        Routes<Wanted> routes,
        @Nullable Destination destination,
        @Nullable EndpointTransport endpoints,
        int lanes,
        @Nullable Duration maxOutage,
        boolean wantsIncoming)
        implements Subscription {

    public static final String DECIDE_ON_SEALED_FIELDS =
            "Say what customers get of them: leaveOutSealedFields() or openSealedFields(), or in settings sealed-fields.";

    /** All of a relay's types go the same way. */
    public record Wanted(TypePattern pattern) implements Routes.Matching {}

    /** Whether it must not meet a sensitive value, because nobody has said what its endpoints get of one. */
    public boolean isUndecidedOnSealedFields() {
        return endpoints != null && endpoints.options().sealedFields() == EndpointTransport.SealedFields.UNDECIDED;
    }

    @Override
    public Status.Kind kind() {
        return Status.Kind.RELAY;
    }
}
