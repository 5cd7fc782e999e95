package dev.waybill.internal.deliver.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LaneChanges.Split;
import dev.waybill.internal.store.LaneTenants;
import dev.waybill.internal.store.LogStore.LaneState;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SplitsTest {

    private final Splits splits = new Splits(false);
    private long now = System.nanoTime();

    @Test
    void aSlowBucketIsCutOut() {
        spend(5, 3, 4, 5, 6);
        assertThat(wanted(0, 255, 4)).isNull();

        spend(5000, 7);

        assertThat(wanted(0, 255, 4)).containsExactly(7, 8);
        assertThat(wanted(7, 255, 4)).containsExactly(8);
        assertThat(wanted(0, 7, 4)).containsExactly(7);
        assertThat(wanted(0, 255, 1)).isNull();
        assertThat(wanted(8, 255, 4)).isNull();

        spend(300, 9);

        assertThat(wanted(8, 255, 4)).containsExactly(9, 10);
    }

    @Test
    void manyShortCallsAddUpUntilTheLaneCatchesUp() {
        for (int i = 0; i < 10; i++) {
            spend(30, 7);
            spend(5, 100 + i);
        }
        assertThat(wanted(0, 255, 4)).containsExactly(7, 8);

        splits.caughtUp();

        assertThat(wanted(0, 255, 4)).isNull();
    }

    @Test
    void aSlowBatchOfManyKeysBlamesNone() {
        spend(400, 1, 2, 3, 4, 5, 6, 7, 8);

        assertThat(wanted(0, 255, 4)).isNull();
    }

    @Test
    void aLaneThatIsBehindIsHalvedUnlessItHasSlotsOrCanBeQuick() {
        fallBehind(100, 100, 100, 100, 1, 5000, 100, 100, 100);
        assertThat(wanted(0, 255, 0)).isNull();

        fallBehind(120, 120, 120, 120, 120);

        assertThat(wanted(0, 255, 4)).isNull();
        assertThat(wanted(0, 255, 0)).containsExactly(128);
        assertThat(wanted(8, 63, 0)).containsExactly(32);
        assertThat(wanted(32, 63, 0)).isEmpty();
    }

    @Test
    void aLaneThatWaitsForAWorkerIsNotHalved() {
        for (int run = 0; run < 50; run++) {
            fallBehind(100, 100);
            now += Duration.ofMillis(200).toNanos();
        }
        assertThat(wanted(0, 255, 0)).isNull();

        for (int run = 0; run < 10; run++) {
            fallBehind(100, 100);
            now += Duration.ofMillis(10).toNanos();
        }

        assertThat(wanted(0, 255, 0)).containsExactly(128);
    }

    @Test
    void aBoundaryStaysOnlyForWhatItWasMadeFor() {
        assertThat(Splits.mayMerge(lane(0, 6, true), lane(7, 7, true))).isFalse();
        assertThat(Splits.mayMerge(lane(7, 7, true), lane(8, 63, false))).isFalse();
        assertThat(Splits.mayMerge(lane(0, 6, true), lane(7, 7, false))).isTrue();
        assertThat(Splits.mayMerge(lane(0, 7, true), lane(8, 63, true))).isTrue();
        assertThat(Splits.mayMerge(lane(0, 63, true), lane(64, 127, false))).isFalse();
        assertThat(Splits.mayMerge(lane(0, 63, false), lane(64, 127, false))).isTrue();
    }

    private void fallBehind(long... millis) {
        for (long each : millis) {
            long began = now;
            now += Duration.ofMillis(each).toNanos();
            splits.applied(1, began, now);
        }
        splits.fellBehind();
    }

    private void spend(long millis, int... buckets) {
        splits.spent(
                Arrays.stream(buckets)
                        .mapToObj(bucket -> PageReaderTest.entry(1, "e", bucket))
                        .toList(),
                Duration.ofMillis(millis).toNanos());
    }

    private List<Integer> wanted(int first, int last, int slots) {
        Page.Cursor cursor =
                new Page.Cursor(new Stamp(0, 0, null), 0, new BucketRange(first, last), LaneTenants.ALL, slots, false);
        Split split = splits.wanted(cursor, System.nanoTime());
        return split == null ? null : split.buckets();
    }

    private static LaneState lane(int first, int last, boolean slow) {
        return new LaneState(1, first, new BucketRange(first, last), "", false, null, first > 0, slow);
    }
}
