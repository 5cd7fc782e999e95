package dev.waybill.examples.ledger;

import java.math.BigDecimal;

/** Amounts in the one currency of these books. */
final class Money {

    private Money() {}

    /** The database would round a fraction of a cent, and the event would then disagree with its row. */
    static void requirePositive(BigDecimal amount) {
        if (amount.signum() <= 0 || amount.stripTrailingZeros().scale() > 2) {
            throw new IllegalArgumentException("An amount must be positive and in whole cents, not " + amount + ".");
        }
    }
}
