package dev.waybill.examples.modulith.after;

import dev.waybill.spring.WaybillListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class Listeners {

    private final JdbcClient jdbc;

    Listeners(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @WaybillListener(
            value = "ledger",
            types = {"order.placed", "moved.ledger.order.placed"})
    void book(OrderPlaced event) {
        jdbc.sql("INSERT INTO ledger VALUES (:orderId, :amount)")
                .paramSource(event)
                .update();
    }

    @WaybillListener(
            value = "loyalty",
            types = {"order.placed", "moved.loyalty.order.placed"})
    void reward(OrderPlaced event) {
        jdbc.sql("INSERT INTO loyalty VALUES (:orderId, floor(:amount))")
                .paramSource(event)
                .update();
    }
}
