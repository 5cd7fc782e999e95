package dev.waybill.spring.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.EventType;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.spring.memory.Shop.OrderPlaced;
import dev.waybill.spring.memory.Shop.Orders;
import dev.waybill.testkit.WaybillTestKit;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@TestPropertySource(properties = {Shop.NO_WEB, "app.features=ACTUATOR", "waybill.cdc=true"})
@SpringBootTest(properties = "waybill.testkit.in-memory=true")
class OnH2Test {

    @Autowired
    WaybillTestKit kit;

    @Autowired
    Orders orders;

    @Test
    void anOrderIsBooked() {
        orders.place("A-1");
        kit.assertPublished(new OrderPlaced("A-1"));

        kit.deliver();

        assertThat(orders.booked()).containsExactly("A-1");
    }

    @Autowired
    Waybill waybill;

    @Autowired
    ApplicationContext context;

    @EventType("shop.customer.joined")
    record Joined(@Subject String customer, @Sensitive String name) {}

    @DynamicPropertySource
    static void keys(DynamicPropertyRegistry properties) {
        String keyring = Keyring.generate().toJson();
        properties.add("waybill.keyring", () -> keyring);
    }

    @BeforeEach
    void forgetBookings() {
        orders.forget();
    }

    @Test
    void aRollbackTakesEventsBackAndLeavesNoGap() {
        in(TransactionDefinition.PROPAGATION_REQUIRED).executeWithoutResult(outer -> {
            placeAndUndo(TransactionDefinition.PROPAGATION_NESTED, "A");
            orders.place("A");
            placeAndUndo(TransactionDefinition.PROPAGATION_NESTED, "B");
            placeAndUndo(TransactionDefinition.PROPAGATION_REQUIRES_NEW, "C");
            context.publishEvent(new OrderPlaced("D"));
        });
        placeAndUndo(TransactionDefinition.PROPAGATION_REQUIRED, "E");

        assertThat(kit.published())
                .extracting(event -> event.key() + event.version())
                .containsExactly("A1", "D1");
    }

    @Test
    void eventsAreInTheOrderOfTheirCommits() {
        TransactionTemplate apart = in(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        apart.executeWithoutResult(outer -> {
            orders.place("second");
            apart.executeWithoutResult(inner -> orders.place("first"));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    assertThatIllegalStateException()
                            .isThrownBy(() -> orders.place("lost"))
                            .withMessageContaining("after-commit");
                    apart.executeWithoutResult(later -> orders.place("third"));
                }
            });
        });

        assertThat(kit.published()).extracting(Event::key).containsExactly("first", "second", "third");
    }

    @Test
    void publishingNeedsATransactionThatMayWrite() {
        TransactionTemplate readOnly = in(TransactionDefinition.PROPAGATION_REQUIRED);
        readOnly.setReadOnly(true);

        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.publish(new OrderPlaced("A")))
                .withMessageContaining("no transaction");
        assertThatIllegalStateException()
                .isThrownBy(() -> readOnly.executeWithoutResult(status -> orders.place("A")))
                .withMessageContaining("read-only");
    }

    @Test
    void onlyTheConnectionOfSpringsTransactionCanBeFollowed() {
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        Runnable publish = () -> jdbc.execute((Connection wrapped) -> waybill.publish(wrapped, new OrderPlaced("A")));

        assertThatIllegalStateException().isThrownBy(publish::run).withMessageContaining("whether it commits");
        in(TransactionDefinition.PROPAGATION_REQUIRED).executeWithoutResult(status -> publish.run());

        kit.assertPublished(new OrderPlaced("A"));
    }

    @Test
    void aListenersWritesCommitOnceOrNotAtAll() {
        orders.place("bad");
        orders.place("good");

        assertThatThrownBy(() -> kit.repeatDeliveries().deliver())
                .hasMessageContainingAll("in books", "No such order.");
        assertThat(orders.booked()).containsExactly("good");
    }

    @Test
    @Transactional
    void aTransactionalTestSeesItsEventsUntilItRollsBack() {
        orders.place("A");

        kit.assertPublished(new OrderPlaced("A"));
        assertThatThrownBy(kit::deliver).hasMessageContaining("TestTransaction.flagForCommit()");
        TestTransaction.end();
        kit.assertNothingPublished();
    }

    @Test
    void subjectsHaveTheirOwnKeys() {
        List<Joined> events =
                List.of(new Joined("1", "Adelheid"), new Joined("1", "Adelheid Q"), new Joined("2", "Bo"));
        waybill.inTransaction(tx -> tx.publishAll(events));

        assertThat(kit.published(Joined.class)).extracting(Event::payload).isEqualTo(events);
        List<String> keyIds = kit.published().stream()
                .map(event -> new String(event.payload(), UTF_8))
                .map(json -> json.replaceFirst(".*\\$sealed:[^\"]*?([0-9a-f]{32}).*", "$1"))
                .toList();
        assertThat(keyIds).allMatch(id -> id.length() == 32).startsWith(keyIds.get(1));
        assertThat(keyIds.get(2)).isNotEqualTo(keyIds.get(0));
        String envelope = waybill.subjectKeys().seal("1", "DE811907980", "tax");
        assertThat(waybill.subjectKeys().open(envelope, "tax")).contains("DE811907980");
    }

    @Test
    void actuatorAsksForNoTables() {
        assertActuatorIsContent(context);
    }

    static void assertActuatorIsContent(ApplicationContext context) {
        Object health = ReflectionTestUtils.invokeMethod(context.getBean("waybillHealthIndicator"), "health");
        assertThat(health).hasToString("UP {}");
        assertThat(context.getBean("waybillGauges", SmartLifecycle.class).isRunning())
                .isFalse();
    }

    private void placeAndUndo(int propagation, String order) {
        in(propagation).executeWithoutResult(status -> {
            orders.place(order);
            status.setRollbackOnly();
        });
    }

    private TransactionTemplate in(int propagation) {
        TransactionTemplate template = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        return template;
    }
}
