package dev.waybill.spring.kit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventType;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testkit.WaybillTestKit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Here because the kit's own module has no sealing. */
class SealedGroupTest {

    @EventType("kit.customer.moved")
    record Moved(@Sensitive String street) {}

    @Test
    void aBatchsErrorDoesNotQuoteSensitiveValues() {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                WaybillTestKit kit = WaybillTestKit.start(Waybill.builder(database.pool(2))
                        .schemas(Schemas.builder().keyring(Keyring.generate()).build())
                        .batchListener("moves", Moved.class, (events, tx) -> {
                            if (events.size() > 1) {
                                throw new IllegalStateException(
                                        "Also at " + events.get(1).payload().street());
                            }
                        }))) {
            kit.waybill()
                    .inTransaction(tx -> tx.publishAll(List.of(new Moved("Mill Lane"), new Moved("Baker Street"))));

            assertThatThrownBy(kit::deliver).hasMessageContaining("Also at").hasMessageNotContaining("Baker");
        }
    }
}
