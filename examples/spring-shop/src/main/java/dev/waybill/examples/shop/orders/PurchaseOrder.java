package dev.waybill.examples.shop.orders;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import org.hibernate.annotations.TenantId;
import org.springframework.data.domain.AbstractAggregateRoot;

/** The events that it registers are published when the repository saves it, in that transaction. */
@Entity
@SuppressWarnings({"NullAway.Init", "UnusedVariable"})
class PurchaseOrder extends AbstractAggregateRoot<PurchaseOrder> {

    enum State {
        OPEN,
        PAID,
        EXPIRED
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    /** Hibernate fills it in, and adds it to every query. */
    @TenantId
    private String shop;

    /** Each shop numbers its own orders. */
    private long number;

    /** A payment and the deadline may come at once. Only one of them commits. */
    @Version
    private Long version;

    private String email;
    private BigDecimal amount;

    @Enumerated(EnumType.STRING)
    private State state;

    protected PurchaseOrder() {}

    PurchaseOrder(long number, String email, BigDecimal amount) {
        this.number = number;
        this.email = email;
        this.amount = amount;
        this.state = State.OPEN;
        registerEvent(new OrderPlaced(number, amount));
    }

    /** False if it is already paid, or has expired. */
    boolean pay() {
        return close(State.PAID, new OrderPaid(number, amount, email));
    }

    void expire() {
        close(State.EXPIRED, new OrderExpired(number, amount));
    }

    private boolean close(State next, Object event) {
        if (state != State.OPEN) {
            return false;
        }
        state = next;
        registerEvent(event);
        return true;
    }
}
