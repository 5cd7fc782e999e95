package dev.waybill.spring.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventType;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testkit.WaybillExtension;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The JUnit extension, here because the kit's own module has neither sealing nor each Boot's version of JUnit. */
class SealedEventsTest {

    @EventType("kit.customer.joined")
    record Joined(@Sensitive(blindIndex = true) String email) {}

    private final List<String> welcomed = new ArrayList<>();

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @RegisterExtension
    final WaybillExtension kit = WaybillExtension.of(() -> Waybill.builder(database.pool(2))
            .schemas(Schemas.builder().keyring(Keyring.generate()).build())
            .listener(
                    "welcome",
                    Joined.class,
                    (event, tx) -> welcomed.add(event.payload().email())));

    @Test
    void theyAreComparedOpenedAndListedSealed() {
        kit.waybill().inTransaction(tx -> tx.publish(new Joined("ada@example.com")));

        kit.deliver();

        assertThat(welcomed).containsExactly("ada@example.com");
        kit.assertPublished(new Joined("ada@example.com"));
        assertThatThrownBy(kit::assertNothingPublished)
                .hasMessageContaining("$sealed:")
                .hasMessageNotContaining("ada@");
        assertThat(database.number("SELECT count(*) FROM waybill_blind_index")).isPositive();
        kit.close();
        assertThat(database.number("SELECT count(*) FROM waybill_blind_index")).isZero();
    }
}
