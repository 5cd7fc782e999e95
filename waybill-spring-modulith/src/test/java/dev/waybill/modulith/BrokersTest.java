package dev.waybill.modulith;

import static dev.waybill.modulith.Shop.commit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.NoEffect;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.ServiceDown;
import dev.waybill.Status;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.modulith.Route.Seen;
import dev.waybill.modulith.Shop.Paid;
import dev.waybill.modulith.Shop.Placed;
import dev.waybill.modulith.Shop.Transferred;
import dev.waybill.schema.Keyring;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.Cluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.rabbit.core.RabbitMessagingTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.amqp.autoconfigure.RabbitTemplateCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The application on real brokers, beside the same application in Modulith's own mode. */
@Tag("slow")
class BrokersTest {

    private static final String OWN_MODE = Shop.MODE + "=module-listener";
    private static final Duration BRIEFLY = Duration.ofMillis(200);
    private static final Object[] SAMPLES = {
        new Placed("1", 1), new Paid("ü-2", 2, new BigDecimal("10.50")), new Shop.Counted(3), new Shop.Internal("5")
    };

    /** Modulith's AMQP module 2.1.1 drops the configured headers, and writes a message as JSON with a random id in it. */
    private static final Object[] KAFKA_SAMPLES = {new Shop.Refunded("4", "broken"), new Shop.Deleted("6")};

    /** It fails unless it gets the key as the application gave it. */
    public static final class ByText extends RoundRobinPartitioner {
        @Override
        public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] bytes, Cluster cluster) {
            return super.partition(topic, String.class.cast(key), keyBytes, value, bytes, cluster);
        }
    }

    private static Connection rabbit;
    private static TcpProxy toRabbit;
    private static TestDatabase database;
    private static ConfigurableApplicationContext shop;
    private static Operations operations;

    private Route route;

    @BeforeAll
    static void startShop() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(RabbitServer.shared().uri());
        rabbit = factory.newConnection();
        toRabbit = new TcpProxy(RabbitServer.shared().port());
        database = PostgresServer.shared().newDatabase();
        shop = start(
                database,
                beans -> beans.registerBean(WaybillCustomizer.class, () -> builder -> builder.inbox(Inbox.named("in"))),
                "spring.kafka.producer.properties.max.request.size=20000");
        operations = shop.getBean(Waybill.class).operations();
    }

    @AfterAll
    static void stopShop() throws Exception {
        shop.close();
        database.close();
        toRabbit.close();
        rabbit.close();
    }

    @BeforeEach
    void newRoute() throws Exception {
        route = new Route(rabbit);
        Shop.target = route.name;
    }

    @AfterEach
    void restore() throws Exception {
        toRabbit.restore();
        KafkaServer.shared().proxy().restore();
        route.close();
    }

    @Test
    void theBrokersGetWhatModulithSends() {
        try (TestDatabase other = PostgresServer.shared().newDatabase();
                var modulith = start(other, beans -> {}, OWN_MODE)) {
            assertSendsAlike(modulith, shop);
        }
    }

    @Test
    void theyDoSoWithSerializersForObjectsAndTransactedTemplates() {
        String noJson = "spring.modulith.events.kafka.enable-json=false";
        String serializer = "spring.kafka.producer.value-serializer="
                + "org.springframework.kafka.support.serializer.JacksonJsonSerializer";
        Consumer<GenericApplicationContext> transacted =
                beans -> beans.registerBean("transacted", RabbitTemplateCustomizer.class, () -> template -> {
                    template.setChannelTransacted(true);
                    template.addBeforePublishPostProcessors(message -> {
                        message.getMessageProperties().setAppId("shop");
                        return message;
                    });
                });
        // With Kafka's transactions, Boot makes only Kafka's manager.
        Consumer<GenericApplicationContext> jdbcManager = beans -> beans.registerBean(
                JdbcTransactionManager.class,
                () -> new JdbcTransactionManager(beans.getBean(DataSource.class)),
                definition -> definition.setPrimary(true));
        try (TestDatabase other = PostgresServer.shared().newDatabase();
                var modulith = start(other, transacted, noJson, serializer, OWN_MODE, "waybill.enabled=false");
                var waybill = start(
                        other,
                        transacted.andThen(jdbcManager),
                        noJson,
                        serializer,
                        "spring.kafka.producer.properties.partitioner.class=" + ByText.class.getName(),
                        "spring.kafka.producer.transaction-id-prefix=shop-")) {
            assertSendsAlike(modulith, waybill);
        }
    }

    @Test
    void rabbitMqGetsTheConfiguredHeadersWithTheirTypes() {
        commit(shop, new Shop.Refunded("4", "broken"));

        Seen seen = route.fromRabbit(1).get(0);
        assertThat(seen.withoutId())
                .startsWith(" {\"order\":\"4\"}")
                .contains("till=7:Integer", "größe=süß", "delivery-mode=2, priority=3", "expiration=600000");
    }

    @Test
    void aClassThatCannotBeReadBackIsSent() {
        commit(shop, new Shop.Shipped(() -> "S-1"));

        assertThat(route.fromKafka(1)).extracting(Seen::body).containsExactly("{\"id\":\"S-1\"}");
        assertThat(route.fromRabbit(1)).extracting(Seen::key).containsExactly("S-1");
    }

    @Test
    void eachKeysEventsArriveInTheOrderOfTheirCommitsAndRolledBackOnesNever() {
        database.execute("CREATE TABLE account AS SELECT n::text AS id, 0 AS step FROM generate_series(0, 2) n");
        JdbcTemplate jdbc = shop.getBean(JdbcTemplate.class);
        TransactionTemplate transactions = shop.getBean(TransactionTemplate.class);

        IntStream.range(0, 75)
                .parallel()
                .forEach(n -> transactions.executeWithoutResult(status -> {
                    String id = String.valueOf(n % 3);
                    int step = jdbc.queryForObject(
                            "UPDATE account SET step = step + 1 WHERE id = ? RETURNING step", Integer.class, id);
                    shop.publishEvent(step % 2 == 0 ? new Placed(id, step) : new Paid(id, step, BigDecimal.ONE));
                    if (n % 5 == 0) {
                        status.setRollbackOnly();
                    }
                }));
        awaitAllSent();

        for (List<Seen> seen : List.of(route.fromKafka(60), route.fromRabbit(60))) {
            for (String key : List.of("0", "1", "2")) {
                assertThat(steps(seen.stream()
                                .filter(each -> each.key().equals(key))
                                .toList()))
                        .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
            }
        }
        assertThat(database.number("SELECT count(*) FROM event_publication")).isZero();
    }

    @Test
    void anOutageIsWaitedOutAndAChangedRouteDoesNotMoveWhatIsStored() {
        toRabbit.refuse();
        KafkaServer.shared().proxy().refuse();
        commit(shop, new Placed("down", 1), new Paid("down", 2, BigDecimal.ONE));
        commit(shop, new Placed("down", 3));
        Shop.target = "elsewhere";

        Wait.until(() -> status("modulith-rabbitmq").serviceDownSince() != null);
        toRabbit.restore();
        KafkaServer.shared().proxy().restore();
        awaitAllSent();

        assertThat(steps(route.fromKafka(3))).containsExactly(1, 2, 3);
        assertThat(steps(route.fromRabbit(3))).containsExactly(1, 2, 3);
    }

    @Test
    void aRefusedRecordIsFailedAndHoldsBackOnlyItsKeyOnItsBroker() {
        commit(shop, new Paid("big", 1, BigDecimal.TEN.pow(30_000)), new Placed("big", 2), new Placed("other", 3));

        assertThat(steps(route.fromRabbit(3))).containsExactlyInAnyOrder(1, 2, 3);
        Wait.until(() -> status("modulith-kafka").failed() == 1);
        assertThat(steps(route.fromKafka(1))).containsExactly(3);
        var failed = operations.failed("modulith-kafka", 10).get(0);
        assertThat(failed.error()).contains("Kafka refuses this record for " + route.name, "max.request.size");

        operations.skip(failed, "Too large");
        assertThat(steps(route.fromKafka(1))).containsExactly(2);
    }

    @Test
    void kafkasMissingTopicIsToldFromAnOutage() {
        Broker kafka = broker(Transport.KAFKA);
        Wait.untilAsserted(() -> assertThatThrownBy(() -> send(kafka, "missing", "a", BRIEFLY))
                .isInstanceOf(NoEffect.class)
                .hasMessage("Kafka has no topic missing. Create it."));

        KafkaServer.shared().proxy().refuse();
        assertThatThrownBy(() -> send(kafka, route.name, "a", BRIEFLY)).isInstanceOf(ServiceDown.class);
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
    }

    @Test
    void whatRabbitMqDropsOrRefusesDoesNotCountAsSent() throws Exception {
        Broker broker = broker(Transport.RABBITMQ);
        String huge = "x".repeat(RabbitServer.MAX_MESSAGE_BYTES);
        assertThatThrownBy(() -> send(broker, "missing", "a", Wait.DEADLINE))
                .isInstanceOf(NoEffect.class)
                .hasMessageContaining("no exchange 'missing'");
        assertThatThrownBy(() -> send(broker, route.name, huge, Wait.DEADLINE)).isInstanceOf(PermanentFailure.class);

        route.channel.queueUnbind(route.name, route.name, "");
        assertThatThrownBy(() -> send(broker, route.name, "a", Wait.DEADLINE))
                .isInstanceOf(NoEffect.class)
                .hasMessageContaining("No queue is bound");
        var sources = shop.getEnvironment().getPropertySources();
        sources.addFirst(new MapPropertySource("drop", Map.of("spring.rabbitmq.template.mandatory", false)));
        Broker dropping = RabbitBroker.find(shop).orElseThrow();
        sources.remove("drop");
        send(dropping, route.name, "a", Wait.DEADLINE);
        // The plugin for delays returns each such message, and delivers it later all the same.
        StoredMessage delayed = broker.convert(route.name, "key", new Placed("a", 0), Map.of("x-delay", 5000));
        Sender.send(broker, delayed, "1", Wait.DEADLINE);

        String full = route.channel
                .queueDeclare("", false, true, true, Map.of("x-max-length", 0, "x-overflow", "reject-publish"))
                .getQueue();
        route.channel.queueBind(full, route.name, "");
        assertThatThrownBy(() -> send(broker, route.name, "a", Wait.DEADLINE)).isInstanceOf(UnknownOutcome.class);
        RabbitTemplate transacted =
                new RabbitTemplate(shop.getBean(RabbitTemplate.class).getConnectionFactory());
        transacted.setChannelTransacted(true);
        Broker inTransactions = new RabbitBroker(new RabbitMessagingTemplate(transacted), true);
        assertThatThrownBy(() -> Sender.send(inTransactions, delayed, "1", Wait.DEADLINE))
                .isInstanceOf(UnknownOutcome.class);
    }

    @Test
    void aSilentRabbitMqIsAnOutageThatHoldsNoCall() {
        Broker broker = broker(Transport.RABBITMQ);
        send(broker, route.name, "a", Wait.DEADLINE);
        toRabbit.silence();
        try {
            // The first waits for its confirm. Once the idle channels are used up, the others wait for a new one.
            for (int call = 0; call < 20; call++) {
                assertThatThrownBy(() -> send(broker, route.name, "a", Duration.ofMillis(20)))
                        .isInstanceOf(ServiceDown.class);
            }
        } finally {
            toRabbit.restore();
            toRabbit.closeSilenced();
        }
        Wait.until(() -> {
            try {
                send(broker, route.name, "a", Wait.DEADLINE);
                return true;
            } catch (ServiceDown stillClosing) {
                return false;
            }
        });
    }

    @Test
    void aMessageThatCameThroughAnInboxIsNotSent() {
        byte[] forged = broker(Transport.KAFKA)
                .convert(route.name, "in", new Placed("in", 1), Map.of())
                .json();
        var attributes = Map.of("specversion", "1.0", "id", "1", "source", "outside", "type", "modulith.kafka");
        assertThat(shop.getBean(Waybill.class)
                        .intake("in")
                        .accept(IncomingMessage.of(attributes, Map.of(), "application/json", forged)))
                .isEqualTo(Intake.Outcome.STORED);

        commit(shop, new Placed("in", 2));
        Wait.until(() -> database.number("SELECT count(*) FROM waybill_outbox") == 0);
        awaitAllSent();

        assertThat(steps(route.fromKafka(1))).containsExactly(2);
    }

    @Test
    void publicationsFromBeforeTheSwitchAreReportedAndCanBeResubmitted() {
        try (TestDatabase old = PostgresServer.shared().newDatabase()) {
            try (var before = start(old, beans -> {}, "waybill.enabled=false", OWN_MODE)) {
                // Outside a transaction, Modulith stores the publications and sends nothing.
                before.publishEvent(new Placed("old", 1));
            }
            assertThat(TakeoverTest.printedBy(() -> start(old, beans -> {}).close()))
                    .contains("registry has 2 incomplete publications");

            try (var after =
                    start(old, beans -> {}, "spring.modulith.events.republish-outstanding-events-on-restart=true")) {
                Wait.until(
                        () -> old.number("SELECT count(*) FROM event_publication WHERE completion_date IS NULL") == 0);
                assertThat(route.fromKafka(1)).extracting(Seen::key).containsExactly("old");
                assertThat(route.fromRabbit(1)).extracting(Seen::key).containsExactly("old");
            }
        }
    }

    @Test
    void aWaybillEventGoesBothWaysOnceInItsTenantAndIsStoredSealedForEachPerson() {
        Keyring keyring = Keyring.generate();
        List<String> handled = new CopyOnWriteArrayList<>();
        Consumer<GenericApplicationContext> beans = context -> {
            context.registerBean(Keyring.class, () -> keyring);
            context.registerBean(
                    WaybillCustomizer.class,
                    () -> builder ->
                            builder.listener("ledger", Transferred.class, (event, tx) -> handled.add(event.tenant())));
        };
        try (TestDatabase own = PostgresServer.shared().newDatabase();
                var sealing = start(own, beans)) {
            try (var tenant = sealing.getBean(Waybill.class).enterTenant("acme")) {
                commit(sealing, new Transferred("T-1", "ann", "Ann Example", 42, "Bob Example"));
            }

            assertThat(route.fromKafka(1))
                    .singleElement()
                    .extracting(Seen::body)
                    .asString()
                    .contains("Ann Example");
            assertThat(route.fromRabbit(1))
                    .singleElement()
                    .extracting(Seen::body)
                    .asString()
                    .contains("Bob Example");
            Wait.untilAsserted(() -> assertThat(handled).containsExactly("acme"));
            assertThat(own.rows("SELECT type FROM waybill_log ORDER BY 1"))
                    .containsExactly("modulith.kafka.sealed", "modulith.rabbitmq.sealed", "money.transferred");
            assertThat(own.rows("SELECT convert_from(payload, 'UTF8') FROM waybill_log WHERE type LIKE 'modulith%'"))
                    .allMatch(payload -> payload.matches("\\{\"shares\":\\[(\\{\"subject\":\"\\$sealed[^\"]+\","
                            + "\"secret\":\"\\$sealed[^\"]+\"},?){2}],\"ciphertext\":\"[^\"]+\"}"));
            for (String subject : List.of("ann", "42")) {
                assertThat(PersonalData.open(own.pool(2))
                                .export(Person.withSubject(subject, keyring).inTenant("acme")))
                        .contains("modulith.kafka.sealed", "modulith.rabbitmq.sealed");
            }
            commit(sealing, new Shop.Aged("42", 42, new Shop.Customer("cy", "Cy")), new Shop.Cancelled("cancelled"));
            assertThat(PersonalData.open(own.pool(2))
                            .export(Person.withSubject("cy", keyring).inTenant("")))
                    .contains("modulith.kafka.sealed");
            for (Object leaking :
                    List.of(new Shop.Joined("ann@example.com"), new Shop.Moved(new Shop.Address("ann@example.com")))) {
                assertThatThrownBy(() -> commit(sealing, leaking))
                        .hasMessageContaining("keys are stored in the clear")
                        .hasMessageNotContaining("ann@");
            }
        }
    }

    @Test
    void aMessageInTheFirstStoredFormatIsSentThoughItsClassIsGone() throws Exception {
        String stored = """
                {"target":"%s","key":"azE=","body":"e30=","amqp":null,"kafka":{"form":"BYTES","partition":null,
                "timestamp":null,"headers":[{"name":"__TypeId__","value":"R29uZQ=="}]}}""".formatted(route.name);

        Sender.send(broker(Transport.KAFKA), StoredMessage.read(stored.getBytes(UTF_8)), "1", Wait.DEADLINE);

        assertThat(route.fromKafka(1)).containsExactly(new Seen("1", "k1", "{}", "{__TypeId__=Gone}"));
    }

    private void assertSendsAlike(ConfigurableApplicationContext modulith, ConfigurableApplicationContext waybill) {
        commit(modulith, SAMPLES);
        List<String> onRabbit =
                route.fromRabbit(3).stream().map(Seen::withoutId).toList();
        commit(modulith, KAFKA_SAMPLES);
        route.fromRabbit(2);
        List<String> onKafka = route.fromKafka(5).stream().map(Seen::withoutId).toList();
        assertThat(onKafka).anyMatch(each -> each.startsWith("null {\"order\":\"4\"}") && each.contains("till=7"));

        commit(waybill, SAMPLES);
        assertThat(route.fromRabbit(3).stream().distinct())
                .allMatch(each -> each.id() != null)
                .extracting(Seen::withoutId)
                .containsExactlyInAnyOrderElementsOf(onRabbit);
        commit(waybill, KAFKA_SAMPLES);
        assertThat(route.fromKafka(5).stream().distinct())
                .allMatch(each -> each.id() != null)
                .extracting(Seen::withoutId)
                .containsExactlyInAnyOrderElementsOf(onKafka);
    }

    /** Without repeats, which have the same id. */
    private static List<Integer> steps(List<Seen> seen) {
        return seen.stream()
                .distinct()
                .map(each -> Integer.valueOf(each.body().replaceAll(".*\"step\":(\\d+).*", "$1")))
                .toList();
    }

    private static void awaitAllSent() {
        Wait.until(() -> operations.status().subscriptions().stream()
                .allMatch(each -> each.backlog() + each.retrying() + each.waiting() + each.failed() == 0));
    }

    private static Status.Subscription status(String name) {
        return operations.status().subscriptions().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Broker broker(Transport transport) {
        return shop.getBean(Takeover.class).broker(transport).orElseThrow();
    }

    private static void send(Broker broker, String target, String text, Duration patience) {
        Sender.send(broker, broker.convert(target, "key", new Placed(text, 0), Map.of()), "1", patience);
    }

    private static ConfigurableApplicationContext start(
            TestDatabase on, Consumer<GenericApplicationContext> beans, String... properties) {
        return Shop.start(
                on,
                beans,
                List.of(
                        "spring.kafka.bootstrap-servers=" + KafkaServer.shared().proxiedServers(),
                        "spring.rabbitmq.host=127.0.0.1",
                        "spring.rabbitmq.port=" + toRabbit.port(),
                        "spring.rabbitmq.username=" + RabbitServer.USER,
                        "spring.rabbitmq.password=" + RabbitServer.PASSWORD),
                properties);
    }
}
