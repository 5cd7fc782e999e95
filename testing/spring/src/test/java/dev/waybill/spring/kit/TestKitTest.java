package dev.waybill.spring.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.spring.WaybillListener;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testkit.AutoConfigureWaybillTestKit;
import dev.waybill.testkit.WaybillTestKit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@TestPropertySource(properties = {"app.features=JPA", "spring.main.web-application-type=none"})
@SpringBootTest
@AutoConfigureWaybillTestKit
class TestKitTest {

    @Autowired
    WaybillTestKit kit;

    @Autowired
    Orders orders;

    @Autowired
    JdbcTemplate jdbc;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        TestDatabase database = PostgresServer.shared().newDatabase();
        database.execute("CREATE TABLE effect (n serial, what text)");
        properties.add("spring.datasource.url", database::url);
    }

    /** As Spring 7 does with a cached context while another is in use. The starter then builds a new node. */
    @BeforeAll
    static void pauseAndRestart(@Autowired ConfigurableApplicationContext context) {
        context.stop();
        context.start();
    }

    @BeforeEach
    void forgetEffects() {
        jdbc.update("DELETE FROM effect");
    }

    @Test
    void aRepeatShowsWhatEscapesTheListenersTransaction() {
        orders.place("A");
        assertThat(kit.assertPublished(new Placed("A")).version()).isEqualTo(1);
        assertThat(effects()).isEmpty();

        kit.repeatDeliveries().deliver();

        assertThat(effects()).containsExactly("audited A", "audited A", "booked A");
    }

    @Test
    void aFailureNamesTheListenersError() {
        orders.place("bad");

        assertThatThrownBy(kit::deliver).hasMessageContainingAll("in books", "No such order.");
        assertThat(effects()).containsExactly("audited bad");
    }

    @Test
    @Sql(statements = "SELECT waybill_publish('kit.order.placed', 'A', '{\"order\": \"A\"}')")
    void whatAScriptPublishesBelongsToTheTest() {
        assertThat(kit.assertPublished(new Placed("A")).version()).isEqualTo(1);
    }

    @Nested
    @Transactional
    class InATransaction {

        @Test
        void eventsAreSeenBeforeTheCommitAndDeliveredOnlyAfterIt() {
            orders.place("A");
            kit.waybill().publish(NewEvent.of(new Placed("B")).scheduledAfter(Duration.ofDays(1)));

            kit.assertPublished(new Placed("A"));
            assertThat(kit.scheduled(Placed.class)).hasSize(1);
            assertThatThrownBy(kit::deliver).hasMessageContaining("TestTransaction.flagForCommit()");

            TestTransaction.flagForCommit();
            TestTransaction.end();
            kit.assertPublished(new Placed("A"));
            kit.skipToScheduled();

            assertThat(effects()).contains("booked A", "booked B");
        }

        @Test
        void aRollbackLeavesNothing() {
            orders.place("A");
            kit.assertPublished(Placed.class);

            TestTransaction.end();

            kit.assertNothingPublished();
        }
    }

    private List<String> effects() {
        return jdbc.queryForList("SELECT what FROM effect ORDER BY n", String.class);
    }

    @EventType("kit.order.placed")
    record Placed(@EventKey String order) {}

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @Import({Orders.class, Books.class})
    static class Shop {}

    static class Orders {

        @Autowired
        ApplicationEventPublisher events;

        @Autowired
        JdbcTemplate jdbc;

        @Transactional
        void place(String order) {
            events.publishEvent(new Placed(order));
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void audit(String order) {
            jdbc.update("INSERT INTO effect (what) VALUES (?)", "audited " + order);
        }
    }

    record Books(Orders orders, JdbcTemplate jdbc) {

        @WaybillListener("books")
        void book(Placed placed) {
            orders.audit(placed.order());
            jdbc.update("INSERT INTO effect (what) VALUES (?)", "booked " + placed.order());
            if (placed.order().equals("bad")) {
                throw new IllegalArgumentException("No such order.");
            }
        }
    }
}
