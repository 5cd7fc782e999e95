package dev.waybill.internal.deliver.lane;

import dev.waybill.WaybillException;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import java.util.Optional;

/** A lane of a listener or a relay under test. Its runs take place on the caller's thread, and nothing times them. */
public final class ManualLane {

    private static final int PAGE_EVENTS = 1000;

    private final Lane lane;
    private final LaneRun.Shared shared;

    public ManualLane(DeliveryContext context, int id, int number, Subscription subscription) {
        lane = new Lane(Lane.Common.of(id, subscription, context.pipeline(), Runnable::run, false), number);
        lane.caution.survived(true, Integer.MAX_VALUE);
        lane.caution.survived(false, Integer.MAX_VALUE);
        lane.maySplit = false;
        shared = LaneRun.Shared.of(context, new LogTail());
    }

    /** Makes the next group as large as it may be. Tests expect the events that are waiting in one batch. */
    public void startWithFullGroups() {
        lane.groupSize.fill();
    }

    public Optional<FailedGroup> takeFailedGroup() {
        return Optional.ofNullable(lane.groupFailures.take());
    }

    /** Makes one run, and returns whether the lane wants another. */
    public boolean play() {
        RunHandle run = new RunHandle(lane);
        lane.reader.readNext(PAGE_EVENTS);
        lane.reader.mustRead = true;
        try {
            Next next = new LaneRun(shared, run).run();
            Optional<String> problem = lane.trouble.problem();
            if (problem.isPresent()) {
                throw new WaybillException(problem.get());
            }
            return next.resting() || next.equals(Next.AT_ONCE);
        } catch (RunHandle.Abandoned e) {
            Thread.currentThread().interrupt();
            throw new WaybillException("Interrupted while delivering to " + lane.subscription.name() + ".", e);
        } finally {
            run.end();
        }
    }
}
