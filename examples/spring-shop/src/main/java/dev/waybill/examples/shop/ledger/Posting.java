package dev.waybill.examples.shop.ledger;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import org.hibernate.annotations.TenantId;

@Entity
@SuppressWarnings({"NullAway.Init", "UnusedVariable"})
class Posting {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    @TenantId
    private String shop;

    private long orderNumber;
    private String account;
    private BigDecimal amount;

    protected Posting() {}

    Posting(long orderNumber, String account, BigDecimal amount) {
        this.orderNumber = orderNumber;
        this.account = account;
        this.amount = amount;
    }
}
