package dev.waybill.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** The receiving service: a database of its own, and a listener that writes a row for each event that it applies. */
public final class Receiver {

    private final TestDatabase db;

    /** By a token for each call, since two tenants' events may have one id. */
    private final Map<String, Event<byte[]>> events = new ConcurrentHashMap<>();

    public Receiver(TestDatabase db) {
        this.db = db;
        db.execute("CREATE TABLE applied (place serial PRIMARY KEY, id text, token text)");
    }

    public WaybillBuilder node(Inbox inbox) {
        return node(db.pool(10), inbox);
    }

    /** With a pool of the test's own, on the same database. */
    public WaybillBuilder node(DataSource pool, Inbox inbox) {
        return Rig.node(pool).inbox(inbox).listener("apply", "*", (event, tx) -> {
            String token = UUID.randomUUID().toString();
            events.put(token, event);
            Jdbc.execute(tx.connection(), "INSERT INTO applied (id, token) VALUES (?, ?)", event.id(), token);
        });
    }

    /** The committed effects, in order, once there are at least so many. */
    public List<Event<byte[]>> awaitApplied(int count) {
        Wait.untilAsserted(() -> assertThat(applied()).hasSizeGreaterThanOrEqualTo(count));
        return applied();
    }

    public List<Event<byte[]>> applied() {
        return db.rows("SELECT token FROM applied ORDER BY place").stream()
                .map(events::get)
                .toList();
    }

    public long setAside() {
        return db.number("SELECT count(*) FROM waybill_set_aside");
    }

    /** Whether a message with this body was set aside. */
    public boolean hasSetAside(byte[] body) {
        return db.number("SELECT count(*) FROM waybill_set_aside WHERE body = ?", (Object) body) > 0;
    }
}
