package dev.waybill.examples.shop.ledger;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.util.UUID;

@Entity
@SuppressWarnings({"NullAway.Init", "UnusedVariable"})
class Posting {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    private UUID orderId;
    private String account;
    private BigDecimal amount;

    protected Posting() {}

    Posting(UUID orderId, String account, BigDecimal amount) {
        this.orderId = orderId;
        this.account = account;
        this.amount = amount;
    }
}
