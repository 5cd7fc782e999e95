package dev.waybill.examples.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;

import dev.waybill.Waybill;
import io.quarkus.test.InjectMock;
import io.quarkus.test.TestTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

/** With a mock in Waybill's place. Quarkus runs test classes by name, so {@link BankTest} has not made a node yet. */
@QuarkusTest
@QuarkusTestResource(PrivateDatabase.class)
class AccountsTest {

    @InjectMock
    Waybill waybill;

    @Inject
    Accounts accounts;

    @Inject
    EntityManager entities;

    @Test
    @TestTransaction
    void sendingPublishesAnEventAndNeedsNoNode() {
        accounts.send("ada", "bob", BigDecimal.TEN);

        verify(waybill).publish(new MoneySent("ada", "bob", BigDecimal.TEN));
        assertThat(entities.createNativeQuery("SELECT count(*) FROM pg_tables WHERE tablename LIKE 'waybill%'")
                        .getSingleResult())
                .isEqualTo(0L);
    }
}
