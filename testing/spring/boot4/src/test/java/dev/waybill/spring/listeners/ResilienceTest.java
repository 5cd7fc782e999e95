package dev.waybill.spring.listeners;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.SetupException;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.bank.Posted;
import org.junit.jupiter.api.Test;
import org.springframework.resilience.annotation.Retryable;

class ResilienceTest {

    static class Retried {
        @Retryable
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Test
    void springsOwnRetryableIsRefused() {
        assertThatThrownBy(() -> Scanned.listenersOf(Retried.class))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Retried.on()", "@WaybillRetry");
    }
}
