package dev.waybill.internal.deliver.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class BusyTenantsTest {

    private final BusyTenants tenants = new BusyTenants();

    @Test
    void aBacklogThatManyTenantsShareIsNobodysOwn() {
        Random random = new Random(19);
        for (int i = 0; i < 20_000; i++) {
            tenants.count("t" + random.nextInt(200), 1);
            assertThat(tenants.take()).isNull();
        }
    }

    @Test
    void theLargestOfSixteenThatTakeTurnsIsFound() {
        for (int i = 0; i < 400; i++) {
            tenants.count("t" + i % 16, i == 7 ? 2 : 1);
        }
        assertThat(tenants.take()).isEqualTo("t7");
        assertThat(tenants.take()).isNull();
    }

    @Test
    void eventsWithoutATenantGetNoLane() {
        tenants.count("", 500);
        tenants.count("a", 10);
        assertThat(tenants.take()).isNull();
    }
}
