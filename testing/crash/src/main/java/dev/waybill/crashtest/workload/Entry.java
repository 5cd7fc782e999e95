package dev.waybill.crashtest.workload;

import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** An amount for an account, which is the event's key. The tenant is empty for none. */
public record Entry(Route route, String tenant, String account, long amount) {

    private static final String ALIAS = "entry";

    /** What the publisher's row calls the event, if it is this tenant's. */
    static String idOf(String tenant, Event<?> event) {
        return Tenants.qualify(tenant, event.headers().getOrDefault(ALIAS, event.id()));
    }

    /** The same, under the event's own tenant. */
    public static String idOf(Event<?> event) {
        return idOf(Objects.requireNonNullElse(event.tenant(), ""), event);
    }

    static String accountOf(String tenant, Event<?> event) {
        return Tenants.qualify(tenant, String.valueOf(event.key()));
    }

    /** For a row that is written before the library has chosen the id. */
    NewEvent toEventKnownAs(String id) {
        return toEvent().withHeader(ALIAS, id);
    }

    public NewEvent toEvent() {
        NewEvent event = Amounts.write(route, amount).withKey(account);
        return tenant.isEmpty() ? event : event.withTenant(tenant);
    }

    /**
     * Writes down that the entries were published under these ids. All publishers of a key pass one turnstile, which
     * stays locked until they commit, so the rows' numbers are in commit order. Call this after publishing, or the
     * turnstile would do the work of the library's own lock.
     *
     * @return what the rows call the events
     */
    public static List<String> record(
            Connection connection, int turnstile, List<Entry> entries, List<String> ids, boolean billing)
            throws SQLException {
        Jdbc.execute(connection, "SELECT id FROM turnstile WHERE id = ? FOR UPDATE", turnstile);
        List<List<Object>> rows = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            names.add(Tenants.qualify(entry.tenant, ids.get(i)));
            String account = Tenants.qualify(entry.tenant, entry.account);
            rows.add(List.of(names.get(i), account, entry.amount, SharedClock.millis(), entry.route.owedTo(billing)));
        }
        Tables.insert(connection, "published (id, account, amount, at_ms, owed_to)", rows, "");
        return names;
    }
}
