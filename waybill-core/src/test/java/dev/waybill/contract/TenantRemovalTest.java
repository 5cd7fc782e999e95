package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.EventSearch;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.StartFrom;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.internal.store.TableNames;
import dev.waybill.testing.Wait;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class TenantRemovalTest extends TenantContract {

    @Test
    void nothingOfTheTenantIsLeftAndNothingOfAnothersGoes() throws SQLException {
        Waybill waybill = start(node().inbox(Inbox.named("in").trustTenant().dropStale())
                .listener(subscription(Kind.GROUPED, event -> {
                    if (event.id().startsWith("bad")) {
                        throw new PermanentFailure("broken");
                    }
                })));
        Operations all = waybill.operations().as("ada");
        for (String tenant : List.of("leaver", "stayer")) {
            fillEveryTable(waybill, tenant);
        }
        for (String tenant : List.of("leaver", "stayer")) {
            db.execute(
                    "INSERT INTO waybill_tenant_positions (last_position, mark, bitmap) VALUES (8192, ?, ?)",
                    "\uFDD0" + tenant,
                    new byte[] {1});
        }
        Set<String> filled = tablesThatName("leaver");
        assertThat(filled)
                .contains(
                        "log",
                        "key",
                        "pending",
                        "claim",
                        "accepted_version",
                        "scheduled",
                        "dropped",
                        "set_aside",
                        "stale",
                        "tenant_positions");
        assertThatIllegalStateException()
                .isThrownBy(() -> all.removeTenant("leaver", "contract ended"))
                .withMessageContaining("not paused");

        all.forTenant("leaver").pauseAll();
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("leaver", 1100, 1100)));
        assertThat(all.removeTenant("leaver", "contract ended")).isEqualTo(1100 + 6);

        awaitOnlySharedLanes();
        assertThat(tablesThatName("leaver")).containsExactly("action");
        assertThat(tablesThatName("stayer")).isEqualTo(filled);
        assertThat(all.actions(Long.MAX_VALUE, 1).get(0))
                .returns("ada", Operations.Action::actor)
                .returns("\"leaver\": finished, with 1106 events", Operations.Action::detail)
                .returns("contract ended", Operations.Action::reason);
        assertThat(all.events(EventSearch.all()).events())
                .hasSize(4)
                .allMatch(event -> "stayer".equals(event.tenant()));

        given.clear();
        start(Listener.named("late")
                .on("*", byte[].class, (event, tx) -> given.add(event))
                .startFrom(StartFrom.beginning()));
        publish(waybill, event("again").withTenant("stayer"));
        awaitRest();
        assertThat(given).hasSize(4 + 2).allMatch(event -> "stayer".equals(event.tenant()));
    }

    /** Four events in the log, one scheduled and one message set aside. */
    private void fillEveryTable(Waybill waybill, String tenant) throws SQLException {
        try (TenantContext.Scope scope = waybill.enterTenant(tenant)) {
            publish(
                    waybill,
                    event("bad-1", "a"),
                    event("bad-2", "b"),
                    event("behind", "b"),
                    event("later").scheduledAfter(Duration.ofHours(1)));
            waybill.inTransaction(tx -> waybill.guards().acceptIfNewer(tx.connection(), "guard", "k", 1));
        }
        waybill.intake("in")
                .accept(List.of(
                        Messages.of("m2", "tenantid", tenant, "partitionkey", "k", "keyversion", "2"),
                        Messages.of("m1", "tenantid", tenant, "partitionkey", "k", "keyversion", "1"),
                        Messages.of("m3", "tenantid", tenant, "type", "not a type")));
        Operations own = waybill.operations().forTenant(tenant);
        Wait.until(() -> own.failed(Failures.all()).size() == 2);
        own.skip(Failures.all().withId("bad-1"), "by hand");
        awaitRest();
    }

    private Set<String> tablesThatName(String tenant) throws SQLException {
        Set<String> tables = new TreeSet<>();
        try (Connection connection = db.begin();
                Statement statement = connection.createStatement()) {
            for (String table : TableNames.GROWING) {
                ResultSet rows = statement.executeQuery("SELECT * FROM waybill_" + table);
                while (rows.next()) {
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        Object value = rows.getObject(column);
                        String text = value instanceof byte[] bytes
                                ? new String(bytes, StandardCharsets.UTF_8)
                                : String.valueOf(value);
                        if (text.contains(tenant)) {
                            tables.add(table);
                        }
                    }
                }
            }
        }
        return tables;
    }
}
