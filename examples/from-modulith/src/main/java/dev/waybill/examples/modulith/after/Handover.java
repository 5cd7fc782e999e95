package dev.waybill.examples.modulith.after;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Turns Modulith's incomplete publications into Waybill events. Run it once no instance of the old release is left. */
@Service
public class Handover {

    private static final String OLD = "dev.waybill.examples.modulith.before.";

    /** From Modulith's listener_id to a type that only that listener's successor wants. */
    private static final Map<String, String> TYPES = Map.of(
            OLD + "Listeners.book(" + OLD + "OrderPlaced)", "moved.ledger.order.placed",
            OLD + "Listeners.reward(" + OLD + "OrderPlaced)", "moved.loyalty.order.placed");

    private final JdbcClient jdbc;
    private final Waybill waybill;

    Handover(JdbcClient jdbc, Waybill waybill) {
        this.jdbc = jdbc;
        this.waybill = waybill;
    }

    /** Returns how many it moved. Each row goes in the transaction that publishes it, so it is safe to run again. */
    @Transactional
    public int run() {
        var rows = jdbc.sql("""
                        SELECT id, listener_id, serialized_event FROM event_publication
                        WHERE completion_date IS NULL ORDER BY publication_date FOR UPDATE""").query().listOfRows();
        for (var row : rows) {
            String type = TYPES.get(row.get("listener_id"));
            if (type == null) {
                throw new IllegalStateException("No listener takes over from " + row.get("listener_id"));
            }
            waybill.publish(NewEvent.json(type, String.valueOf(row.get("serialized_event"))));
            jdbc.sql("DELETE FROM event_publication WHERE id = ?")
                    .param(row.get("id"))
                    .update();
        }
        return rows.size();
    }
}
