package dev.waybill.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.bank.Posted;
import org.junit.jupiter.api.Test;
import org.springframework.retry.annotation.Retryable;
import org.springframework.samples.Clinic;

class ScanningTest {

    static class Mailing {
        @Retryable
        @WaybillExternalListener("mail")
        void on(Posted posted) {}
    }

    @Test
    void anExternalListenerMayRetryByItself() {
        assertThat(Scanned.listenersOf(Mailing.class)).hasSize(1);
    }

    @Test
    void aComponentInOneOfSpringsPackagesListens() {
        assertThat(Scanned.listenersOf(Clinic.class)).hasSize(1);
    }
}
