package dev.waybill.examples.ledger;

import java.util.List;

/** The accounting rules: which entry each event becomes. Revenue is booked when the money arrives. */
public final class Postings {

    private Postings() {}

    public static JournalEntry of(InvoicePaid payment) {
        return new JournalEntry(
                "payment",
                payment.paymentId(),
                List.of(
                        JournalEntry.Line.debit(payment.bankAccount(), payment.amount()),
                        JournalEntry.Line.credit(Accounts.REVENUE, payment.amount())));
    }

    public static JournalEntry of(ProjectRecorded project) {
        return new JournalEntry(
                "project",
                project.projectId(),
                List.of(
                        JournalEntry.Line.debit(Accounts.PROJECT_COSTS, project.cost()),
                        JournalEntry.Line.credit(Accounts.PAYABLE, project.cost())));
    }
}
