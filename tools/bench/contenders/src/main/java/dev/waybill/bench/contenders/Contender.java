package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Mode;
import dev.waybill.bench.work.Payment;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** An outbox for one run. It makes its own tables, and delivers nothing until it is told to. */
public interface Contender extends AutoCloseable {

    static Contender open(Entrant entrant, Kit kit) throws SQLException {
        return switch (entrant) {
            case FLOOR -> new Floor(kit, false);
            case FLOOR_SEPARATE -> new Floor(kit, true);
            case WAYBILL_DEFAULT -> new WaybillNode(kit, Mode.DEFAULT);
            case WAYBILL_GROUPED -> new WaybillNode(kit, Mode.GROUPED);
            case WAYBILL_BATCH -> new WaybillNode(kit, Mode.BATCH);
            case WAYBILL_JPA -> new WaybillJpa(kit);
            case GRUELBOX -> new Gruelbox(kit);
            case NAMASTACK -> new Namastack(kit, Duration.ofMillis(25));
            case NAMASTACK_1MS -> new Namastack(kit, Duration.ofMillis(1));
            case MODULITH -> new Modulith(kit);
            case MODULITH_JPA -> new ModulithJpa(kit);
            case DB_SCHEDULER -> new DbScheduler(kit);
        };
    }

    /** Its version and how it is set up, but for the number of its threads. */
    String settings();

    /** One transaction that does the business and publishes the events. */
    void publish(Business business, List<Payment> events) throws Exception;

    /** Starts on what has been published, and delivers from now on. */
    void deliver();

    @Override
    void close();
}
