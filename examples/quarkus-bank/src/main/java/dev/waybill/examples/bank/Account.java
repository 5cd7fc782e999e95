package dev.waybill.examples.bank;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;

@Entity
public class Account {

    @Id
    String name = "";

    BigDecimal balance = BigDecimal.ZERO;
}
