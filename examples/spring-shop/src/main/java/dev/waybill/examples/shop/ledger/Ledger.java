package dev.waybill.examples.shop.ledger;

import dev.waybill.examples.shop.orders.OrderExpired;
import dev.waybill.examples.shop.orders.OrderPaid;
import dev.waybill.examples.shop.orders.OrderPlaced;
import dev.waybill.spring.WaybillListener;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Service;

/**
 * The three methods have one name, so they are one listener and get each order's events in order. None checks for
 * repeats: its postings commit together with the record that the event was applied. None asks for the shop either, since
 * Waybill enters the event's shop before the transaction begins.
 */
@Service
public class Ledger {

    private final PostingRepository postings;

    Ledger(PostingRepository postings) {
        this.postings = postings;
    }

    /** Debits are positive. */
    public Map<String, BigDecimal> balances() {
        Map<String, BigDecimal> balances = new TreeMap<>();
        postings.balances().forEach(balance -> balances.put(balance.account(), balance.amount()));
        return balances;
    }

    @WaybillListener("ledger")
    void on(OrderPlaced event) {
        post(event.orderNumber(), "receivable", "sales", event.amount());
    }

    @WaybillListener("ledger")
    void on(OrderPaid event) {
        post(event.orderNumber(), "bank", "receivable", event.amount());
    }

    @WaybillListener("ledger")
    void on(OrderExpired event) {
        post(event.orderNumber(), "sales", "receivable", event.amount());
    }

    private void post(long order, String debit, String credit, BigDecimal amount) {
        postings.saveAll(List.of(new Posting(order, debit, amount), new Posting(order, credit, amount.negate())));
    }
}
