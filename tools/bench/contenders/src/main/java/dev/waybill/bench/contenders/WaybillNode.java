package dev.waybill.bench.contenders;

import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Mode;
import dev.waybill.bench.work.Payment;
import dev.waybill.spi.HostedWaybill;
import java.sql.SQLException;
import java.util.List;

/** Waybill with its defaults: keyed, and with claims. */
final class WaybillNode implements Contender {

    private final HostedWaybill node;
    private final Mode mode;

    WaybillNode(Kit kit, Mode mode) {
        this.mode = mode;
        WaybillBuilder builder =
                Waybill.builder(kit.pool()).schema(kit.schema()).source(Payment.SOURCE);
        for (int number = 0; number < kit.job().subscriptions(); number++) {
            builder.listener(mode.listener(number, kit.journal()));
        }
        for (int number = 0; number < kit.job().bystanders(); number++) {
            builder.listener(bystander(number));
        }
        node = builder.prepare();
    }

    private static Listener bystander(int number) {
        return Listener.named("bystander-" + number).on("bench.unpublished." + number, String.class, (event, tx) -> {
            throw new IllegalStateException("A listener got an event of a type that it does not want.");
        });
    }

    @Override
    public String settings() {
        String listener = switch (mode) {
            case DEFAULT -> "an event per transaction";
            case GROUPED -> "grouped()";
            case BATCH -> "a batch listener with one insert per batch";
        };
        int lanes = node.operations().status().subscriptions().get(0).lanes();
        return listener + "; otherwise the defaults, with " + lanes + " lanes at the start";
    }

    @Override
    public void publish(Business business, List<Payment> events) throws SQLException {
        node.inTransaction(tx -> {
            business.run(tx.connection());
            if (events.size() == 1) {
                tx.publish(events.get(0));
            } else {
                tx.publishAll(events);
            }
        });
    }

    @Override
    public void deliver() {
        node.startDelivery();
    }

    @Override
    public void close() {
        node.close();
    }
}
