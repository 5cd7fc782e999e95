package dev.waybill.bench.contenders;

import dev.waybill.Waybill;
import dev.waybill.bench.contenders.SpringApp.Part;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import dev.waybill.spring.WaybillListener;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.context.ConfigurableApplicationContext;

/** Waybill's starter with its defaults, in an application that uses JPA. */
public final class WaybillJpa implements Contender {

    private final ConfigurableApplicationContext app;
    private final Entities entities;
    private final Waybill waybill;

    /** The listener. */
    public static class Posting {

        private final Entities entities;

        Posting(Entities entities) {
            this.entities = entities;
        }

        @WaybillListener("journal")
        public void on(Payment payment) {
            entities.post(payment);
        }
    }

    WaybillJpa(Kit kit) {
        app = SpringApp.start(
                kit,
                Set.of(Part.WAYBILL, Part.HIBERNATE),
                Map.of("waybill.schema", kit.schema(), "waybill.source", Payment.SOURCE),
                beans -> {
                    Entities.register(beans, kit);
                    beans.registerBean(Posting.class, () -> new Posting(beans.getBean(Entities.class)));
                });
        entities = app.getBean(Entities.class);
        waybill = app.getBean(Waybill.class);
    }

    @Override
    public String settings() {
        return Entities.settings() + "; the starter and a @WaybillListener, with the defaults";
    }

    /** The business is an entity for each payment, in place of the SQL. */
    @Override
    public void publish(Business business, List<Payment> events) {
        entities.pay(events, waybill::publish);
    }

    /** The starter delivers from the start, so this contender can have no backlog. */
    @Override
    public void deliver() {}

    @Override
    public void close() {
        app.close();
    }
}
