package dev.waybill.examples.ledger;

import java.math.BigDecimal;
import java.util.List;

/** What one document does to the books. An entry whose debits and credits differ cannot be made. */
public record JournalEntry(String documentType, String documentId, List<Line> lines) {

    public JournalEntry {
        lines = List.copyOf(lines);
        BigDecimal difference = lines.stream().map(Line::change).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (lines.isEmpty() || difference.signum() != 0) {
            throw new IllegalArgumentException("The entry for " + documentId + " does not balance: " + lines);
        }
    }

    /** One side of an entry. */
    public record Line(String account, BigDecimal debit, BigDecimal credit) {

        public static Line debit(String account, BigDecimal amount) {
            Money.requirePositive(amount);
            return new Line(account, amount, BigDecimal.ZERO);
        }

        public static Line credit(String account, BigDecimal amount) {
            Money.requirePositive(amount);
            return new Line(account, BigDecimal.ZERO, amount);
        }

        BigDecimal change() {
            return debit.subtract(credit);
        }
    }
}
