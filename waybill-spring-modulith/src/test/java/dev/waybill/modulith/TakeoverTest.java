package dev.waybill.modulith;

import static dev.waybill.modulith.Shop.MODE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.PermanentFailure;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.modulith.Shop.Placed;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.crypto.AEADBadTagException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.RoutingKafkaTemplate;
import org.springframework.modulith.events.EventExternalized;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Who gets an event, and what is stored. Nothing is sent, so there are no brokers. */
class TakeoverTest {

    private static final List<String> BY_WAYBILL = List.of("modulith.kafka", "modulith.rabbitmq");
    private static final List<String> BY_MODULITH = List.of("registry", "registry");

    private static ServerSocket noBroker;
    private static TestDatabase database;
    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void startShop() throws IOException {
        noBroker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        database = PostgresServer.shared().newDatabase();
        shop = start(beans -> {});
    }

    @AfterAll
    static void stopShop() throws IOException {
        noBroker.close();
        shop.close();
        database.close();
    }

    @Test
    void withoutAPropertyEachBrokersMessageIsInTheTransactionAndNoneInTheRegistry() {
        assertThat(stored(shop, "type", new Placed("1", 1), new Shop.Internal("1")))
                .isEqualTo(BY_WAYBILL);
    }

    @Test
    void eventsAreOrderedByTheMessagesKeyOrByTheHeader() {
        assertThat(stored(
                        shop,
                        "coalesce(key, 'none')",
                        new Placed("7", 1),
                        new Shop.Paid("7", 2, BigDecimal.ONE),
                        new Shop.Refunded("7", "late"),
                        new Shop.Deleted("7"),
                        new Placed(null, 1),
                        new Placed("\0" + "x".repeat(250), 1)))
                .filteredOn(key -> !key.startsWith("modulith.rabbitmq"))
                .hasSize(7)
                .startsWith(
                        "modulith.kafka:7", "modulith.kafka:7", "modulith.kafka:7", "modulith.kafka:7", "none", "none")
                .last()
                .asString()
                .matches("modulith.kafka:[0-9a-f-]{36}");
    }

    @Test
    @Tag("slow")
    void serializedExternalizationHasOneKeyForAll() {
        try (var serial = start(beans -> {}, "shop.one-at-a-time=true")) {
            assertThat(stored(serial, "key", new Placed("7", 1), new Placed(null, 2)))
                    .containsOnly("modulith.kafka:*", "modulith.rabbitmq:*");
        }
    }

    @Test
    void aSealedMessageNeedsTheShareOfEverySubject() {
        SealedMessage sealed = SealedMessage.of(new byte[] {1, 2}, Set.of("ann", "bob"));
        SealedMessage.Share first = sealed.shares().get(0);
        var erased = new SealedMessage(List.of(first, new SealedMessage.Share(null, null)), sealed.ciphertext());

        assertThat(sealed.open()).containsExactly(1, 2);
        assertThatThrownBy(erased::open).isInstanceOf(PermanentFailure.class);
        assertThatThrownBy(new SealedMessage(List.of(first), sealed.ciphertext())::open)
                .hasCauseInstanceOf(AEADBadTagException.class);
    }

    @Test
    void aReactiveTransactionsEventIsRefused() {
        // As TransactionalEventPublisher wraps it.
        var event = new PayloadApplicationEvent<>(
                BeanUtils.instantiateClass(TransactionContext.class), new Placed("reactive", 1));

        assertThatThrownBy(() -> shop.publishEvent(event)).hasMessageContaining("reactive transaction");
    }

    @Test
    void anEventOutsideATransactionGetsOneOfItsOwn() {
        shop.publishEvent(new Placed("alone", 1));

        assertThat(database.rows("SELECT type FROM waybill_outbox WHERE key LIKE '%:alone'"
                        + " UNION SELECT type FROM waybill_log WHERE key LIKE '%:alone' ORDER BY 1"))
                .isEqualTo(BY_WAYBILL);
    }

    @Test
    void aRefusedEventFailsItsTransactionEvenIfTheCallerGoesOn() {
        assertThatThrownBy(() -> shop.getBean(TransactionTemplate.class)
                        .executeWithoutResult(status -> assertThatThrownBy(
                                        () -> shop.publishEvent(new Placed("x".repeat(256), 1)))
                                .hasMessageContaining("255 bytes that RabbitMQ allows")))
                .hasMessageContaining("rollback-only");
    }

    @Test
    void aSensitiveValueIsRefusedWithoutAKeyring() {
        assertThatThrownBy(() -> Shop.commit(shop, new Shop.Joined("ann@example.com")))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("email", "no keyring");
    }

    @Test
    void aProducerThatWaitsForNoConfirmIsRefused() {
        var template = new KafkaTemplate<>(new DefaultKafkaProducerFactory<>(Map.of("acks", 0)));

        assertThatThrownBy(() -> new KafkaBroker(template)).hasMessageContaining("acks=0");
    }

    @Test
    @Tag("slow")
    void anExplicitModeIsRespected() {
        assertThat(storedBy(beans -> {}, MODE + "=module-listener")).isEqualTo(BY_MODULITH);
        assertThat(storedBy(beans -> {}, MODE + "=outbox", "spring.rabbitmq.publisher-confirm-type=correlated"))
                .isEqualTo(BY_WAYBILL);
        assertThat(storedBy(
                        beans -> beans.registerBean(Transport.MODULITH + "namastack.Recording", Object.class),
                        MODE + "=outbox",
                        "spring.rabbitmq.publisher-confirm-type=correlated"))
                .doesNotContainAnyElementsOf(BY_WAYBILL);
    }

    @Test
    @Tag("slow")
    void withoutARealNodeModulithKeepsItsEvents() {
        assertThat(printedBy(() -> assertThat(storedBy(beans -> {}, "waybill.enabled=false"))
                        .isEqualTo(BY_MODULITH)))
                .contains("sends its events to KAFKA itself", "sends its events to RABBITMQ itself");
        assertThat(storedBy(beans -> beans.registerBean(Waybill.class, () -> mock(Waybill.class))))
                .isEqualTo(BY_MODULITH);
        assertThat(storedBy(
                        beans -> beans.registerBean(ManualDelivery.class, () -> mock(ManualDelivery.InMemory.class))))
                .isEqualTo(BY_MODULITH);
    }

    @Test
    @Tag("slow")
    void aBrokerThatWaybillCannotServeStaysWithModulith() {
        assertThat(storedBy(beans -> beans.registerBean(KafkaTemplate.class, () -> new RoutingKafkaTemplate(Map.of()))))
                .containsExactly("modulith.rabbitmq", "registry");
    }

    @Test
    @Tag("slow")
    void withoutTheRegistryModulithsListenerDoesNotWaitForTheCommit() {
        String noRegistry = "spring.autoconfigure.exclude=" + Transport.MODULITH
                + "config.EventPublicationAutoConfiguration," + Transport.MODULITH
                + "jdbc.JdbcEventPublicationAutoConfiguration";
        try (var bare = start(beans -> {}, noRegistry)) {
            bare.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                status.setRollbackOnly();
                var before = TransactionSynchronizationManager.getSynchronizations();
                bare.publishEvent(new Placed("1", 1));
                assertThat(TransactionSynchronizationManager.getSynchronizations())
                        .isEqualTo(before);
            });
            assertThat(stored(bare, "type", new Placed("1", 1))).isEqualTo(BY_WAYBILL);
        }
    }

    @Test
    @Tag("slow")
    void aStartThatWouldLoseSomethingIsRefused() {
        String confirms = "spring.rabbitmq.publisher-confirm-type=correlated";
        String jms = Transport.MODULITH + "jms.JmsEventExternalizerConfiguration";

        assertThatThrownBy(() -> start(beans -> {}, MODE + "=outbox", confirms, "waybill.enabled=false"))
                .hasStackTraceContaining("Nothing would send Spring Modulith's events to KAFKA");
        assertThatThrownBy(() -> start(beans -> beans.registerBean(jms, Object.class), MODE + "=outbox", confirms))
                .hasStackTraceContaining("to the broker of " + jms);
        assertThatThrownBy(() -> start(beans -> beans.registerBean(Audit.class)))
                .hasStackTraceContaining("Waybill publishes no EventExternalized");
    }

    public static class Audit {
        @EventListener
        public void sent(EventExternalized<Placed, ?> notice) {}
    }

    static String printedBy(Runnable action) {
        PrintStream original = System.out;
        var captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(original);
        }
        return captured.toString(UTF_8);
    }

    private static <T> T mock(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "hashCode" -> 1;
                    case "equals" -> proxy == arguments[0];
                    default -> null;
                }));
    }

    private static List<String> storedBy(Consumer<GenericApplicationContext> beans, String... properties) {
        try (var other = start(beans, properties)) {
            return stored(other, "type", new Placed("1", 1));
        }
    }

    /** What the events add to Waybill's outbox and then to Modulith's registry, in a transaction that is rolled back. */
    private static List<String> stored(ConfigurableApplicationContext context, String column, Object... events) {
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        return context.getBean(TransactionTemplate.class).execute(status -> {
            status.setRollbackOnly();
            List.of(events).forEach(context::publishEvent);
            return jdbc.queryForList(
                    "(SELECT " + column + " FROM waybill_outbox WHERE age(xmin) <= 0 ORDER BY seq)"
                            + " UNION ALL SELECT 'registry' FROM event_publication",
                    String.class);
        });
    }

    private static ConfigurableApplicationContext start(
            Consumer<GenericApplicationContext> beans, String... properties) {
        int nobody = noBroker.getLocalPort();
        return Shop.start(
                database,
                beans.andThen(context ->
                        context.registerBean(WaybillCustomizer.class, () -> builder -> builder.publishOnly())),
                List.of("spring.kafka.bootstrap-servers=127.0.0.1:" + nobody, "spring.rabbitmq.port=" + nobody),
                properties);
    }
}
