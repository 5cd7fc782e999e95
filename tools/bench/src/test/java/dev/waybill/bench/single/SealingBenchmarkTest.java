package dev.waybill.bench.single;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.fields.SealedValues;
import org.junit.jupiter.api.Test;

class SealingBenchmarkTest {

    @Test
    void itSealsThreeFieldsOfAKilobyte() {
        SealingBenchmark benchmark = new SealingBenchmark();

        assertThat(benchmark.payload.length).isBetween(1024, 1100);
        assertThat(SealedValues.find(benchmark.validateAndSeal()).values()).hasSize(3);
    }
}
