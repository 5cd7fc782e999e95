package dev.waybill.internal.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.LogStore.Fetched;
import dev.waybill.internal.store.StoredEvent;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LogTailTest {

    private final LogTail tail = new LogTail();

    @Test
    void itGivesWhatCameAfterAPosition() {
        fetch(1, 3, 0);
        fetch(3, 5, 0);

        assertThat(tail.after(2)).extracting(each -> each.event().position()).containsExactly(3L, 4L, 5L);
        assertThat(tail.after(5)).isEmpty();
        assertThat(tail.after(6)).isEmpty();
    }

    @Test
    void itKnowsNothingBeforeAGap() {
        fetch(1, 3, 0);
        fetch(5, 6, 0);
        fetch(6, 7, 0);

        assertThat(tail.after(3)).isNull();
        assertThat(tail.after(6)).hasSize(1);
    }

    /** A failover took 4 and 5 away, and other events got the positions from 4 to 7. */
    @Test
    void itNeverJoinsTwoHistories() {
        fetch(1, 5, 0);
        fetch(5, 7, 1);

        assertThat(tail.after(3)).isNull();
        assertThat(tail.after(5)).hasSize(2);
    }

    private void fetch(long first, long last, long sequencedAt) {
        List<Fetched> fetched = LongStream.rangeClosed(first, last)
                .mapToObj(position -> new StoredEvent(
                        position, "e", "/s", "t", null, 0, Instant.EPOCH, "a/b", null, new byte[0], false, null))
                .map(event -> new Fetched(event, 0, true, Instant.ofEpochSecond(sequencedAt)))
                .toList();
        tail.want();
        tail.extend(fetched, last);
    }
}
