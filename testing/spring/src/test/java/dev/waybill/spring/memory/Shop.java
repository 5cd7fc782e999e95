package dev.waybill.spring.memory;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** An application that names no database, so that Boot gives it H2. */
@SpringBootConfiguration
@EnableAutoConfiguration
@Import(Shop.Orders.class)
class Shop {

    static final String NO_WEB = "spring.main.web-application-type=none";
    static final String IN_MEMORY = "waybill.testkit.in-memory=true";

    @EventType("shop.order.placed")
    record OrderPlaced(@EventKey String order) {}

    static class Orders {

        @Autowired
        Waybill waybill;

        private JdbcTemplate jdbc;

        @Autowired
        void createTable(JdbcTemplate given) {
            jdbc = given;
            jdbc.execute("CREATE TABLE booking (what varchar(100))");
        }

        @Transactional
        void place(String order) {
            waybill.publish(new OrderPlaced(order));
        }

        @WaybillListener("books")
        void book(OrderPlaced placed) {
            jdbc.update("INSERT INTO booking VALUES (?)", placed.order());
            if (placed.order().equals("bad")) {
                throw new IllegalArgumentException("No such order.");
            }
        }

        List<String> booked() {
            return jdbc.queryForList("SELECT what FROM booking ORDER BY _ROWID_", String.class);
        }

        void forget() {
            jdbc.update("DELETE FROM booking");
        }
    }
}
