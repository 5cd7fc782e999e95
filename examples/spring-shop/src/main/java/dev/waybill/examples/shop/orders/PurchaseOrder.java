package dev.waybill.examples.shop.orders;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.util.UUID;
import org.springframework.data.domain.AbstractAggregateRoot;

/** The events that it registers are published when the repository saves it, in that transaction. */
@Entity
@SuppressWarnings("NullAway.Init")
class PurchaseOrder extends AbstractAggregateRoot<PurchaseOrder> {

    enum State {
        OPEN,
        PAID,
        EXPIRED
    }

    @Id
    private UUID id;

    /** A payment and the deadline may come at once. Only one of them commits. */
    @Version
    private Long version;

    private String email;
    private BigDecimal amount;

    @Enumerated(EnumType.STRING)
    private State state;

    protected PurchaseOrder() {}

    PurchaseOrder(UUID id, String email, BigDecimal amount) {
        this.id = id;
        this.email = email;
        this.amount = amount;
        this.state = State.OPEN;
        registerEvent(new OrderPlaced(id, amount));
    }

    /** False if it is already paid, or has expired. */
    boolean pay() {
        return close(State.PAID, new OrderPaid(id, amount, email));
    }

    void expire() {
        close(State.EXPIRED, new OrderExpired(id, amount));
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
