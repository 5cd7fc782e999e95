package dev.waybill.modulith;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.modulith.Shop.Placed;
import org.junit.jupiter.api.Test;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.modulith.events.RoutingTarget;

class RoutingTest {

    private final EvaluationContext context = new StandardEvaluationContext();
    private final Placed event = new Placed("event", 1);
    private final RoutingTarget byId = RoutingTarget.forTarget("orders").andKey("#{id()}");

    @Test
    void theTestedModulithReadsTheMapping() {
        assertThat(Routing.of(byId, context, event, new Placed("mapping", 1)))
                .isEqualTo(new Routing("orders", "mapping"));
    }

    @Test
    void laterOnesReadTheEventAndInventNoKey() {
        assertThat(Routing.ofEvent(byId, context, event)).isEqualTo(new Routing("orders", "event"));
        assertThat(Routing.ofEvent(RoutingTarget.forTarget("#{id()}").withoutKey(), context, event))
                .isEqualTo(new Routing("event", null));
    }
}
