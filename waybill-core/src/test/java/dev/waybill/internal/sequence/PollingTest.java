package dev.waybill.internal.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LogStore.LaneState;
import dev.waybill.internal.store.LogStore.Poll;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** How long a node with a change feed goes without polling. */
class PollingTest {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Polling polling = new Polling(INTERVAL, new SequencerQueue(true));

    @Test
    void onlyALiveFeedLetsAnIdleNodeRest() {
        assertThat(waitAfter(false, false, null)).isEqualTo(INTERVAL);

        polling.feed().live(true);
        polling.sawEvents();
        assertThat(waitAfter(false, false, null)).isEqualTo(FeedWatch.SAFETY_SWEEP);
        assertThat(polling.nextLook()).isEmpty();

        polling.feed().live(false);
        polling.sawEvents();
        assertThat(waitAfter(false, false, null)).isEqualTo(INTERVAL);
        assertThat(polling.nextLook()).isPresent();
    }

    @Test
    void workThatAnotherNodeMayDropIsPolledFor() {
        polling.feed().live(true);

        assertThat(waitAfter(true, false, null)).isEqualTo(INTERVAL);
        assertThat(waitAfter(false, true, null)).isEqualTo(INTERVAL);
        assertThat(waitAfter(false, false, Duration.ofSeconds(-5))).isEqualTo(INTERVAL);
        assertThat(waitAfter(false, false, Duration.ofSeconds(15))).hasSeconds(15);
        assertThat(waitAfter(false, false, Duration.ofHours(1))).isEqualTo(FeedWatch.SAFETY_SWEEP);
    }

    @Test
    void aFeedThatMissedAnEventIsDoubtedUntilItReportsOne() {
        FeedWatch feed = polling.feed();
        feed.live(true);
        // A backlog from before the stream is not its fault, however many polls it lasts.
        feed.polled(true, true);
        feed.polled(true, false);
        assertThat(feed.reliable()).isTrue();

        feed.polled(false, true);
        assertThat(waitAfter(false, false, null)).isEqualTo(INTERVAL);

        feed.published();
        assertThat(waitAfter(false, false, null)).isEqualTo(FeedWatch.SAFETY_SWEEP);
    }

    private Duration waitAfter(boolean outboxHasEvents, boolean behind, @Nullable Duration dueIn) {
        LaneState lane = new LaneState(1, 0, new BucketRange(0, 1023), "", behind, dueIn, false, false);
        return polling.nextPoll(new Poll(0, outboxHasEvents, null, List.of(lane)), polling.longestInterval());
    }
}
