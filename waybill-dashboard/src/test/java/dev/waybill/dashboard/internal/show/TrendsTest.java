package dev.waybill.dashboard.internal.show;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrendsTest {
    @Test
    void aLineIsDrawnToARoundScaleAndBreaksWhereNobodyLooked() {
        Trends trends = Trends.of(List.of(sample(0, 0), sample(10, 300), sample(120, 450)));

        assertThat(trends.backlog().levels()).containsExactly("600", "300", "0");
        assertThat(trends.backlog().lines().get(0).path()).isEqualTo("M0 400L0 400L100 200M1200 100L1200 100");
        assertThat(trends.lag().levels()).containsExactly("10 min", "5 min", "0");
    }

    private static Sample sample(int second, int behind) {
        return new Sample(
                Instant.ofEpochSecond(second), Map.of("ledger", new Sample.Level(behind, Duration.ofSeconds(behind))));
    }
}
