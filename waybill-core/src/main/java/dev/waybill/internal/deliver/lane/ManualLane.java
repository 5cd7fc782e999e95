package dev.waybill.internal.deliver.lane;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.spi.ManualDelivery.FailedGroup;
import java.util.Map;
import java.util.Optional;

/** The only lane of a listener or a relay under test. Its turns run on the caller's thread, and nothing times them. */
public final class ManualLane {

    private static final int PAGE_EVENTS = 1000;

    private final Lane lane;
    private final TurnRunner runner;

    public ManualLane(DeliveryContext context, int id, Subscription subscription) {
        lane = new Lane(
                id,
                subscription,
                0,
                new OutageTracker(subscription.name(), subscription.retry(), false, OutageTracker.realTime()));
        lane.careful = false;
        runner = new TurnRunner(
                context,
                subscription instanceof RelaySubscription relay
                        ? Map.of(id, new Link(relay, Runnable::run, context.pipeline()))
                        : Map.of(),
                new LogTail());
    }

    /** Makes the next group as large as it may be. Tests expect the events that are waiting in one batch. */
    public void startWithFullGroups() {
        lane.groupSize.fill();
    }

    public Optional<FailedGroup> takeFailedGroup() {
        return Optional.ofNullable(lane.groupFailures.take());
    }

    /** Plays one turn, and returns whether the lane wants another. */
    public boolean play() {
        Trouble trouble = new Trouble("deliver to " + lane.subscription.name());
        Turn turn = new Turn(lane);
        lane.readNext(PAGE_EVENTS);
        lane.mustRead = true;
        try {
            Next next = runner.play(turn, trouble);
            if (trouble.problem().isPresent()) {
                throw new WaybillException(trouble.problem().get());
            }
            return next.resting() || next.equals(Next.AT_ONCE);
        } catch (Turn.Abandoned e) {
            Thread.currentThread().interrupt();
            throw new WaybillException("Interrupted while delivering to " + lane.subscription.name() + ".", e);
        } finally {
            turn.end();
        }
    }
}
