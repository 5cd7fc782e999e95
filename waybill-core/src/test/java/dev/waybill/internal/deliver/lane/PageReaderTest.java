package dev.waybill.internal.deliver.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneTenants;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageReaderTest {

    private final PageReader reader = new PageReader(
            new LaneRef(1, 0, List.of("t"), true),
            Routes.of("l", List.of(new RelaySubscription.Wanted(TypePattern.parse("t")))));

    @Test
    void aLostLaneIsLeftAloneUntilItsStampStandsStill() {
        assertThat(reader.isAnothers(page(1, null))).isFalse();
        reader.lost();

        assertThat(reader.isAnothers(page(2, null))).isTrue();
        assertThat(reader.isAnothers(page(3, null))).isTrue();
        assertThat(reader.isAnothers(page(3, null))).isFalse();
        assertThat(reader.isAnothers(page(4, null))).isFalse();
    }

    /** In a rolling deploy, the other node keeps the stamp moving and cannot run them. */
    @Test
    void itsPendingEventsAreNotLeftToTheOtherNode() {
        reader.lost();

        assertThat(reader.isAnothers(page(2, Duration.ZERO))).isFalse();
    }

    static Page.Entry entry(long position, String id, int bucket) {
        StoredEvent event =
                new StoredEvent(position, id, "/s", "t", null, 0, Instant.EPOCH, "a/b", null, new byte[0], false, null);
        return new Page.Entry(event, bucket, false, 0, false, null, null);
    }

    private static Page page(long stamp, Duration dueIn) {
        Page.Cursor cursor = new Page.Cursor(new Stamp(0, stamp, null), 0, BucketRange.ALL, LaneTenants.ALL, 0, false);
        return new Page(cursor, 10, true, false, false, dueIn, List.of(entry(10, "e", 0)));
    }
}
