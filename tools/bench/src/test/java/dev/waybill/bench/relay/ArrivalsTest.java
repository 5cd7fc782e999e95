package dev.waybill.bench.relay;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.bench.work.Payment.Shape;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {

    @Test
    void whatABrokerLostRepeatedOrReorderedFailsTheRun() {
        Arrivals arrivals = new Arrivals(1002);
        IntStream.concat(IntStream.of(1000, 5, 1002), IntStream.range(0, 1000))
                .forEach(id -> arrivals.accept(new PlainEvent(Shape.USUAL.payment(id)).payload()));

        assertThatThrownBy(arrivals::requireEachOnceInOrder)
                .hasMessageEndingWith("1 missing, 1 repeated, 1 out of order, 1 unknown.");
    }
}
