package dev.waybill.spring.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.spring.memory.Shop.Orders;
import dev.waybill.testkit.WaybillTestKit;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(properties = {Shop.IN_MEMORY, Shop.NO_WEB, "app.features=JPA"})
class JpaOnH2Test {

    @Entity(name = "Basket")
    static class Basket {

        @Id
        @Column(length = 3)
        String id;
    }

    @Test
    void anEventCommitsOnlyIfTheFlushSucceeds(
            @Autowired WaybillTestKit kit,
            @Autowired Orders orders,
            @Autowired EntityManager entities,
            @Autowired TransactionTemplate transactions) {
        assertThatThrownBy(() -> transactions.executeWithoutResult(status -> place("too long", orders, entities)))
                .hasStackTraceContaining("Value too long");
        transactions.executeWithoutResult(status -> place("A", orders, entities));

        kit.deliver();

        assertThat(orders.booked()).containsExactly("A");
    }

    private static void place(String order, Orders orders, EntityManager entities) {
        Basket basket = new Basket();
        basket.id = order;
        entities.persist(basket);
        orders.place(order);
    }
}
