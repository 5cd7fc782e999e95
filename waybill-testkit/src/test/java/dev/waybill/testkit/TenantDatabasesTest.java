package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.TenantContext;
import dev.waybill.WaybillBuilder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The tenant acme has a database of its own. */
class TenantDatabasesTest extends OnEachDatabase {

    @AfterEach
    void removeAcmesEffects() {
        acme().database().execute("DELETE FROM effect");
    }

    @Test
    void followUpsGoBackAndForthBetweenTheDatabasesInOneDelivery() {
        start(withAcme()
                .listener(
                        "ledger",
                        Placed.class,
                        (event, tx) ->
                                apply(tx, event.tenant() + " " + event.payload().items()))
                .externalListener("pass-on", Placed.class, event -> {
                    if (event.payload().items() > 1) {
                        publishFor(
                                "acme".equals(event.tenant()) ? "globex" : "acme",
                                new Placed("A", event.payload().items() - 1));
                    }
                }));
        publishFor("acme", new Placed("A", 3));

        kit.deliver();

        assertThat(acmesEffects()).containsExactly("acme 3", "acme 1");
        assertThat(effects()).containsExactly("globex 2");
        assertThat(kit.published(Placed.class)).extracting(Event::tenant).containsExactly("globex", "acme", "acme");
        kit.close();
        assertThat(acme().database().number("SELECT count(*) FROM waybill_log")).isZero();
    }

    @Test
    void timeIsSkippedOnceInAllOfThem() {
        start(withAcme().externalListener("remind", Noted.class, event -> {
            calls.add(event.payload().text());
            if (event.payload().text().equals("first")) {
                publishFor("acme", inHours(2, "third"));
            }
        }));
        publishFor("globex", inHours(2, "first"));
        publishFor("globex", inHours(5, "last"));
        publishFor("acme", inHours(3, "second"));
        assertThat(kit.scheduled(Noted.class))
                .extracting(event -> event.payload().text())
                .containsExactly("first", "second", "last");

        kit.skipToScheduled();
        assertThat(calls).containsExactly("first");
        kit.skipAhead(Duration.ofHours(4));
        assertThat(calls).containsExactly("first", "second", "third", "last");
    }

    @Test
    void aFailureThereFailsTheTest() {
        start(withAcme().listener("ledger", Placed.class, (event, tx) -> {
            throw new PermanentFailure("No such account.");
        }));
        publishFor("acme", new Placed("A", 1));

        assertThatThrownBy(kit::deliver).hasMessageContainingAll("No such account.", "tenant \"acme\"");
        assertThat(kit.assertFailed("ledger").event().tenant()).isEqualTo("acme");
    }

    @Test
    void oneThatIsAddedDuringATestIsPausedAndRepeatsLikeTheOthers() {
        start(builder().listener("ledger", Placed.class, (event, tx) -> apply(tx, "posted")));
        kit.repeatDeliveries().waybill().operations().pause("ledger");
        kit.waybill().tenantDatabases().add("acme", acme().pool());
        publishFor("acme", new Placed("A", 1));

        kit.deliver();
        assertThat(calls).isEmpty();
        kit.waybill().operations().resume("ledger");
        kit.deliver();
        assertThat(calls).containsExactly("posted", "posted");
        assertThat(acmesEffects()).containsExactly("posted");
    }

    @Test
    void oneThatAListenerRemovesGetsNoFurtherDelivery() {
        start(withAcme()
                .listener("ledger", Placed.class, (event, tx) -> apply(tx, "posted"))
                .externalListener(
                        "offboard",
                        Noted.class,
                        event -> kit.waybill().tenantDatabases().remove("acme")));
        publishFor("acme", new Placed("A", 1));
        publish(new Noted("acme has left"));

        kit.deliver();

        assertThat(calls).isEmpty();
    }

    @Test
    void anEventFromSqlThatNamesNoTenantIsListedAsTheDatabasesTenants() {
        start(withAcme());
        String call = engine() == Engine.POSTGRESQL ? "SELECT" : "CALL";
        acme().database().execute(call + " waybill_publish('order.noted', NULL, '{\"text\": \"a\"}')");

        assertThat(kit.assertPublished(Noted.class).tenant()).isEqualTo("acme");
    }

    @Test
    void oneThatIsDownLeavesNothingInTheNodesOwn() {
        HikariDataSource down = acme().database().pool(1);
        down.close();

        assertThatThrownBy(() -> start(builder().tenantDatabase("acme", down))).hasStackTraceContaining("closed");
        assertThat(database().number("SELECT count(*) FROM waybill_accepted_version"))
                .isZero();
    }

    private Engine.Shared acme() {
        return engine().ofTenant();
    }

    private WaybillBuilder withAcme() {
        return builder().tenantDatabase("acme", acme().pool());
    }

    private List<String> acmesEffects() {
        return acme().database().rows("SELECT what FROM effect ORDER BY n");
    }

    private void publishFor(String tenant, Object event) {
        try (TenantContext.Scope entered = kit.waybill().enterTenant(tenant)) {
            publish(event);
        }
    }

    private static NewEvent inHours(int hours, String text) {
        return NewEvent.of(new Noted(text)).scheduledAfter(Duration.ofHours(hours));
    }
}
