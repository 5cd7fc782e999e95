package dev.waybill.examples.payments;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class Settlement {

    /** The few members of Stripe's body that matter here. */
    @EventType("stripe.payment_intent.succeeded")
    record IntentSucceeded(Data data) {
        record Data(Intent object) {}

        record Intent(Map<String, String> metadata) {}
    }

    @EventType("payment.settled")
    record PaymentSettled(@EventKey String payment, long cents) {}

    private record Row(String id, String merchant, long cents) {}

    private final JdbcClient jdbc;
    private final Waybill waybill;

    Settlement(JdbcClient jdbc, Waybill waybill) {
        this.jdbc = jdbc;
        this.waybill = waybill;
    }

    /** Stripe's event has no tenant, so the payment's row says whose endpoints hear of it. Other intents are ignored. */
    @WaybillListener("settlement")
    void settle(IntentSucceeded event) {
        jdbc.sql("UPDATE payment SET settled = true WHERE id = ? AND NOT settled RETURNING *")
                .param(event.data().object().metadata().get("payment"))
                .query(Row.class)
                .optional()
                .ifPresent(row -> waybill.publish(
                        NewEvent.of(new PaymentSettled(row.id(), row.cents())).withTenant(row.merchant())));
    }
}
