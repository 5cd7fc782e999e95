package dev.waybill.internal.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.LogStore.Fetched;
import dev.waybill.internal.store.StoredEvent;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Times here are made up, and only their order counts. */
class LogTailTest {

    private final LogTail tail = new LogTail();

    @Test
    void itGivesWhatCameSinceTheLanesRead() {
        pass(1, 3, 10);
        pass(4, 5, 30);

        assertThat(tail.after(3, 20))
                .extracting(each -> each.event().position())
                .containsExactly(4L, 5L);
        assertThat(tail.after(5, 20)).isEmpty();
        assertThat(tail.after(6, 40)).isEmpty();
    }

    @Test
    void itKnowsNothingBeforeAGap() {
        pass(1, 3, 10);
        pass(5, 6, 20);
        pass(7, 7, 30);

        assertThat(tail.after(3, 0)).isNull();
        assertThat(tail.after(6, 0)).hasSize(1);
    }

    /** A failover took 4 and 5 away. The lane then read up to 3, and other events got the positions from 4 to 7. */
    @Test
    void eventsThatALaterReadDidNotFindAreNotTrusted() {
        pass(1, 5, 10);
        pass(6, 7, 30);

        assertThat(tail.after(3, 20)).isNull();
    }

    private void pass(long first, long last, long askedAt) {
        List<Fetched> fetched = LongStream.rangeClosed(first, last)
                .mapToObj(position -> new StoredEvent(
                        position, "e", "/s", "t", null, 0, Instant.EPOCH, "a/b", null, new byte[0], false, null))
                .map(event -> new Fetched(event, 0, true))
                .toList();
        tail.want();
        tail.extend(fetched, last, askedAt);
    }
}
