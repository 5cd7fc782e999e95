package dev.waybill.internal.background;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchSizeTest {

    private final BatchSize size = new BatchSize(2000);

    @Test
    void anOutageShrinksItToOneAndADozenBatchesUndoThat() {
        for (int i = 0; i < 100; i++) {
            size.failed();
        }
        assertThat(size.get()).isOne();
        assertThat(size.scale(32 << 20)).isEqualTo((32 << 20) / 2000);
        assertThat(size.scale(100)).isOne();

        for (int i = 0; i < 12; i++) {
            size.succeeded();
        }

        assertThat(size.get()).isEqualTo(2000);
        assertThat(size.scale(Integer.MAX_VALUE)).isEqualTo(Integer.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 30, 499, 500, 1999})
    void underALastingLimitFewBatchesFailAndTheOthersStayNearIt(int largestThatFinishes) {
        int failures = 0;
        long items = 0;
        for (int i = 0; i < 1000; i++) {
            if (size.get() > largestThatFinishes) {
                failures++;
                size.failed();
            } else {
                items += size.get();
                size.succeeded();
            }
        }

        assertThat(failures).isLessThan(50);
        assertThat(items).isGreaterThan(1000L * largestThatFinishes / 3);
    }
}
