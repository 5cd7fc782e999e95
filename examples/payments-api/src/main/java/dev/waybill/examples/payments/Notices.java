package dev.waybill.examples.payments;

import dev.waybill.EndpointDisabled;
import dev.waybill.spring.WaybillListener;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Notices {

    private final JdbcClient jdbc;

    Notices(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** It runs as the endpoint's merchant. To send a mail instead, make it a {@code @WaybillExternalListener}. */
    @WaybillListener("notices")
    void tell(EndpointDisabled event) {
        jdbc.sql("INSERT INTO notice (merchant, message) VALUES (?, ?)")
                .params(Merchants.current(), event.url() + " is disabled. " + event.reason())
                .update();
    }

    @GetMapping("/notices")
    List<Notice> latest() {
        return jdbc.sql("SELECT id, message FROM notice WHERE merchant = ? ORDER BY id DESC LIMIT 50")
                .param(Merchants.current())
                .query(Notice.class)
                .list();
    }

    record Notice(long id, String message) {}
}
