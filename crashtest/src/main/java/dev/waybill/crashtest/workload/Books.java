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
        String clearing = "clearing" + Math.floorMod(Thread.currentThread().hashCode(), CLEARING_ACCOUNTS);
        List<List<Object>> rows = new ArrayList<>();
        Map<String, Long> changes = new TreeMap<>();
        for (Event<String> event : events) {
            String account = String.valueOf(event.key());
            long amount = Amounts.read(event.payload());
            rows.add(List.of(consumer, Entry.idOf(event), account, amount, SharedClock.millis()));
            changes.merge(account, amount, Long::sum);
            changes.merge(clearing, -amount, Long::sum);
        }
        Tables.insert(connection, "applied (consumer, id, account, amount, at_ms)", rows, "");
        List<List<Object>> balances = new ArrayList<>();
        changes.forEach((account, change) -> balances.add(List.of(consumer, account, change)));
        Tables.insert(connection, "balance (consumer, account, amount)", balances, addToBalance);
    }
}
