package dev.waybill.examples.modulith.after;

import java.math.BigDecimal;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {

    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    Orders(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    @Transactional
    public void place(int id, BigDecimal amount) {
        jdbc.sql("INSERT INTO purchase_order VALUES (?, ?)").params(id, amount).update();
        events.publishEvent(new OrderPlaced(id, amount));
    }
}
