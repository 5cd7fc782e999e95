package dev.waybill.examples.modulith.before;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.modulith.events.ApplicationModuleListener;
import org.springframework.stereotype.Component;

@Component
class Listeners {

    private final JdbcClient jdbc;

    Listeners(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @ApplicationModuleListener
    void book(OrderPlaced event) {
        jdbc.sql("INSERT INTO ledger VALUES (:orderId, :amount)")
                .paramSource(event)
                .update();
    }

    @ApplicationModuleListener
    void reward(OrderPlaced event) {
        jdbc.sql("INSERT INTO loyalty VALUES (:orderId, floor(:amount))")
                .paramSource(event)
                .update();
    }
}
