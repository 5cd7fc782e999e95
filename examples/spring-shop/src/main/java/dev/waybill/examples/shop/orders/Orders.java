package dev.waybill.examples.shop.orders;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import java.math.BigDecimal;
import java.time.Duration;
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
    public void place(long number, String email, BigDecimal amount) {
        repository.save(new PurchaseOrder(number, email, amount));
        waybill.publish(
                NewEvent.of(new PaymentDue(number)).withId(deadlineOf(number)).scheduledAfter(TIME_TO_PAY));
    }

    /** False if there is no such order that is open. */
    @Transactional
    public boolean pay(long number) {
        PurchaseOrder order = repository.findByNumber(number).orElse(null);
        if (order == null || !order.pay()) {
            return false;
        }
        repository.save(order);
        waybill.cancel(deadlineOf(number));
        return true;
    }

    @WaybillListener("order-expiry")
    void on(PaymentDue due) {
        PurchaseOrder order = repository.findByNumber(due.orderNumber()).orElseThrow();
        order.expire();
        repository.save(order);
    }

    /** An id need only be unique in its shop. */
    private static String deadlineOf(long order) {
        return "payment-due-" + order;
    }
}
