package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import org.junit.jupiter.api.Test;

class RequestsTest extends OnEachDatabase {

    @Test
    void aKeyIsKnownWithinATestAndNotInTheNext() {
        start(builder());
        order();
        order();
        assertThat(kit.published(Placed.class)).hasSize(1);
        kit.close();

        start(builder());
        order();
        assertThat(kit.published(Placed.class)).hasSize(1);
    }

    private void order() {
        GuardedRequest request = GuardedRequest.of("POST", "/orders", new byte[0])
                .withCaller("ada")
                .withKey("k");
        kit.waybill().requestGuard().handle(request, tx -> {
            tx.publish(new Placed("A", 1));
            return GuardedResponse.of(201);
        });
    }
}
