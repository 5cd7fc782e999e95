package dev.waybill.examples.shop.receipts;

import dev.waybill.ExternalEvent;
import dev.waybill.examples.shop.orders.OrderPaid;
import dev.waybill.spring.WaybillExternalListener;
import org.springframework.stereotype.Component;

/** A mail cannot be rolled back, so this listener is external: it may run again, always with the same key. */
@Component
class Receipts {

    private final Mailer mailer;

    Receipts(Mailer mailer) {
        this.mailer = mailer;
    }

    @WaybillExternalListener("receipts")
    void on(ExternalEvent<OrderPaid> event) {
        OrderPaid paid = event.payload();
        mailer.send(event.idempotencyKey(), paid.email(), "Thank you. We have your " + paid.amount() + " EUR.");
    }
}
