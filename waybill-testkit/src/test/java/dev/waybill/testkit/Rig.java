package dev.waybill.testkit;

import dev.waybill.Event;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Relay;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;

/** A kit on a shared database, with a table and a list for listeners to leave their marks in. */
abstract class Rig {

    @EventType("order.placed")
    record Placed(@EventKey String order, int items) {}

    @EventType("order.noted")
    record Noted(String text) {}

    final List<String> calls = new ArrayList<>();
    WaybillTestKit kit;

    abstract Engine engine();

    @AfterEach
    void closeKit() {
        if (kit != null) {
            kit.close();
        }
        database().execute("DELETE FROM effect");
    }

    TestDatabase database() {
        return engine().shared().database();
    }

    WaybillBuilder builder() {
        return Waybill.builder(engine().shared().pool());
    }

    void start(WaybillBuilder builder) {
        kit = WaybillTestKit.start(builder);
    }

    void publish(Object... events) {
        for (Object event : events) {
            kit.waybill().inTransaction(tx -> tx.publish(event));
        }
    }

    /** Leaves a mark that a rollback removes, and one that it does not. */
    void apply(Transaction tx, String what) throws SQLException {
        calls.add(what);
        Jdbc.execute(tx.connection(), "INSERT INTO effect (what) VALUES (?)", what);
    }

    List<String> effects() {
        return database().rows("SELECT what FROM effect ORDER BY n");
    }

    static Relay relay(Function<Event<byte[]>, Receipt> broker) {
        return Relay.named("broker").types("order.*").to(new Destination() {
            @Override
            public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
                return events.stream().map(broker).toList();
            }

            @Override
            public void check() {}

            @Override
            public void close() {}
        });
    }
}
