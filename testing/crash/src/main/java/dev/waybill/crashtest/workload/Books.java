package dev.waybill.crashtest.workload;

import dev.waybill.Event;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One consumer's double-entry books: a row for each event, and running balances. */
public final class Books {

    /** Few enough that lanes sometimes contend for one. */
    private static final int CLEARING_ACCOUNTS = 200;

    private final String consumer;
    private final String addToBalance;

    public Books(String consumer, String url) {
        this.consumer = consumer;
        this.addToBalance = Tables.isPostgres(url)
                ? " ON CONFLICT (consumer, account) DO UPDATE SET amount = balance.amount + excluded.amount"
                : " ON DUPLICATE KEY UPDATE amount = amount + VALUES(amount)";
    }

    public void post(Connection connection, List<Event<String>> events) throws SQLException {
        String tenant = Tenants.of(connection);
        List<List<Object>> rows = new ArrayList<>();
        for (Event<String> event : events) {
            String account = Entry.accountOf(tenant, event);
            long amount = Amounts.read(event.payload());
            rows.add(List.of(consumer, Entry.idOf(tenant, event), account, amount, SharedClock.millis()));
        }
        Tables.insert(connection, "applied (consumer, id, account, amount, at_ms)", rows, "");
        List<List<Object>> balances = new ArrayList<>();
        changes(tenant, events).forEach((account, change) -> balances.add(List.of(consumer, account, change)));
        Tables.insert(connection, "balance (consumer, account, amount)", balances, addToBalance);
    }

    /** Both legs of each event, by account, in the order in which to lock them. */
    static Map<String, Long> changes(String tenant, List<Event<String>> events) {
        String clearing = "clearing" + Math.floorMod(Thread.currentThread().hashCode(), CLEARING_ACCOUNTS);
        Map<String, Long> changes = new TreeMap<>();
        for (Event<String> event : events) {
            long amount = Amounts.read(event.payload());
            changes.merge(Entry.accountOf(tenant, event), amount, Long::sum);
            changes.merge(clearing, -amount, Long::sum);
        }
        return changes;
    }
}
