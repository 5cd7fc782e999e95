package dev.waybill.internal.deliver.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Retry;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.event.TypePattern;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Grouping;
import dev.waybill.internal.subscription.History;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Terms;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LaneTest {

    private static final Page.Entry AT_TEN = new Page.Entry(
            new StoredEvent(10, "e", "/s", "t", null, 0, Instant.EPOCH, "text/plain", null, new byte[0], false, null),
            false,
            0,
            false,
            null,
            null);

    private final Lane lane = new Lane(
            1,
            new TransactionalSubscription(
                    new Terms("l", List.of(), History.UNDECIDED, true, false, Retry.attempts(1), Duration.ofSeconds(1)),
                    Routes.of(
                            "l", List.of(new Route<>(TypePattern.parse("t"), byte[].class, (events, tx) -> {}, false))),
                    Grouping.BATCHES_ONLY,
                    1),
            0,
            new OutageTracker("l", Retry.DEFAULT, true, () -> 0));

    @Test
    void aLostLaneIsLeftAloneUntilItsStampStandsStill() {
        assertThat(lane.isAnothers(page(1, 0, null))).isFalse();
        lane.lost();

        assertThat(lane.isAnothers(page(2, 0, null))).isTrue();
        assertThat(lane.isAnothers(page(3, 0, null))).isTrue();
        assertThat(lane.isAnothers(page(3, 0, null))).isFalse();
        assertThat(lane.isAnothers(page(4, 0, null))).isFalse();
    }

    /** In a rolling deploy, the other node keeps the stamp moving and cannot run them. */
    @Test
    void itsPendingEventsAreNotLeftToTheOtherNode() {
        lane.lost();

        assertThat(lane.isAnothers(page(2, 0, Duration.ZERO))).isFalse();
    }

    @Test
    void aVerdictGoesOnceItsEventIsNeitherAheadNorPending() {
        lane.verdict = Verdict.opening(AT_TEN, null).as(Verdict.Kind.FAILED, "error");

        lane.dropVerdictIfPassed(page(1, 9, null));
        lane.dropVerdictIfPassed(page(2, 10, Duration.ZERO));
        assertThat(lane.verdict).isNotNull();

        lane.dropVerdictIfPassed(page(3, 10, null));
        assertThat(lane.verdict).isNull();
    }

    private static Page page(long stamp, long position, Duration dueIn) {
        return new Page(stamp, position, 10, true, false, false, dueIn, List.of(AT_TEN));
    }
}
