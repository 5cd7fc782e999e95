package dev.waybill.examples.shop.orders;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {

    public static final Duration TIME_TO_PAY = Duration.ofMinutes(30);

    private final OrderRepository repository;
    private final Waybill waybill;

    Orders(OrderRepository repository, Waybill waybill) {
        this.repository = repository;
        this.waybill = waybill;
    }

    /** The order, its event and its deadline commit together, or none of them does. */
    @Transactional
    public UUID place(String email, BigDecimal amount) {
        UUID id = UUID.randomUUID();
        repository.save(new PurchaseOrder(id, email, amount));
        waybill.publish(NewEvent.of(new PaymentDue(id)).withId(deadlineOf(id)).scheduledAfter(TIME_TO_PAY));
        return id;
    }

    /** False if there is no such order that is open. */
    @Transactional
    public boolean pay(UUID id) {
        PurchaseOrder order = repository.findById(id).orElse(null);
        if (order == null || !order.pay()) {
            return false;
        }
        repository.save(order);
        waybill.cancel(deadlineOf(id));
        return true;
    }

    @WaybillListener("order-expiry")
    void on(PaymentDue due) {
        PurchaseOrder order = repository.findById(due.orderId()).orElseThrow();
        order.expire();
        repository.save(order);
    }

    private static String deadlineOf(UUID order) {
        return "payment-due-" + order;
    }
}
