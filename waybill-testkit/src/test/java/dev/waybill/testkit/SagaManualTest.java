package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.ServiceDown;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the manual's saga to each of its ends, and checks that it is the one printed there. */
class SagaManualTest {

    @EventType("order.placed")
    record OrderPlaced(@EventKey String order) {}

    @EventType("order.timed-out")
    record OrderTimedOut(@EventKey String order) {}

    @EventType("payment.succeeded")
    record PaymentSucceeded(@EventKey String order) {}

    @EventType("payment.declined")
    record PaymentDeclined(@EventKey String order) {}

    @EventType("refund.due")
    record RefundDue(@EventKey String order) {}

    private final TestDatabase database = Engine.POSTGRESQL.shared().database();
    private final Orders orders = new Orders(database);
    private final Stock stock = new Stock(database);
    private final Provider provider = new Provider();

    @RegisterExtension
    final WaybillExtension kit = WaybillExtension.of(this::node);

    private WaybillBuilder node() {
        WaybillBuilder builder = Waybill.builder(Engine.POSTGRESQL.shared().pool());
        builder.listener(Listener.named("checkout")
                .on(PaymentSucceeded.class, (event, tx) -> paid(event.payload().order(), tx))
                .on(
                        PaymentDeclined.class,
                        (event, tx) -> abandon(event.payload().order(), tx))
                .on(OrderTimedOut.class, (event, tx) -> abandon(event.payload().order(), tx)));

        builder.listener(ExternalListener.named("charge")
                .on(OrderPlaced.class, event -> provider.charge(event.payload().order(), event.idempotencyKey()))
                .expireAfter(Duration.ofMinutes(15)));

        builder.listener(ExternalListener.named("refund")
                .on(RefundDue.class, event -> provider.refund(event.payload().order(), event.idempotencyKey())));
        return builder;
    }

    void place(String order, Transaction tx) throws SQLException {
        orders.insert(tx.connection(), order, "OPEN");
        stock.reserve(tx.connection(), order);
        tx.publish(new OrderPlaced(order));
        tx.publish(NewEvent.of(new OrderTimedOut(order))
                .withId("timeout-" + order)
                .scheduledAfter(Duration.ofMinutes(15)));
    }

    void paid(String order, Transaction tx) throws SQLException {
        if (move(order, "OPEN", "PAID", tx)) {
            tx.cancel("timeout-" + order);
        } else if (move(order, "ABANDONED", "REFUND", tx)) {
            tx.publish(new RefundDue(order));
        }
    }

    void abandon(String order, Transaction tx) throws SQLException {
        if (move(order, "OPEN", "ABANDONED", tx)) {
            stock.release(tx.connection(), order);
            tx.cancel("timeout-" + order);
        }
    }

    boolean move(String order, String from, String to, Transaction tx) throws SQLException {
        try (var update = tx.connection().prepareStatement("UPDATE orders SET state = ? WHERE id = ? AND state = ?")) {
            update.setString(1, to);
            update.setString(2, order);
            update.setString(3, from);
            return update.executeUpdate() == 1;
        }
    }

    @BeforeEach
    void createTables() {
        database.execute("CREATE TABLE orders (id text PRIMARY KEY, state text); CREATE TABLE reservation (id text)");
    }

    @AfterEach
    void dropTables() {
        database.execute("DROP TABLE orders, reservation");
    }

    @Test
    void aPaymentInTimeCancelsTheTimeoutAndIsNotRefundedIfReportedTwice() throws SQLException {
        kit.waybill().inTransaction(tx -> place("A-1", tx));
        kit.deliver();

        answer(new PaymentSucceeded("A-1"), new PaymentSucceeded("A-1"));

        assertThat(kit.scheduled(OrderTimedOut.class)).isEmpty();
        assertEnd("PAID", List.of("A-1"), "charge A-1");
    }

    @Test
    void aDeclinedPaymentReleasesTheStock() throws SQLException {
        kit.waybill().inTransaction(tx -> place("A-1", tx));
        kit.deliver();

        answer(new PaymentDeclined("A-1"));

        assertThat(kit.scheduled(OrderTimedOut.class)).isEmpty();
        assertEnd("ABANDONED", List.of(), "charge A-1");
    }

    @Test
    void aLatePaymentIsRefundedOnce() throws SQLException {
        kit.repeatDeliveries();
        kit.waybill().inTransaction(tx -> place("A-1", tx));

        kit.skipAhead(Duration.ofMinutes(16));
        assertThat(stock.reserved()).isEmpty();

        kit.waybill().inTransaction(tx -> tx.publish(new PaymentSucceeded("A-1")));
        kit.deliver();
        assertThat(provider.transfers()).containsExactly("charge A-1", "refund A-1");

        answer(new PaymentSucceeded("A-1"));
        assertEnd("REFUND", List.of(), "charge A-1", "refund A-1");
    }

    @Test
    void aTimeoutThatFallsDueBehindThePaymentDoesNothing() throws SQLException {
        kit.waybill().inTransaction(tx -> place("A-1", tx));
        kit.waybill().operations().pause("checkout");
        answer(new PaymentSucceeded("A-1"));
        kit.skipToScheduled();
        kit.assertPublished(OrderTimedOut.class);
        assertEnd("OPEN", List.of("A-1"), "charge A-1");

        kit.waybill().operations().resume("checkout");
        kit.deliver();

        assertEnd("PAID", List.of("A-1"), "charge A-1");
    }

    @Test
    void anOrderThatTimesOutDuringAnOutageIsNeverCharged() throws SQLException {
        provider.down = true;
        kit.waybill().inTransaction(tx -> place("A-1", tx));
        kit.allowFailures().skipAhead(Duration.ofMinutes(16));

        provider.down = false;
        kit.skipAhead(Duration.ofHours(1));

        assertEnd("ABANDONED", List.of());
    }

    @Test
    void theManualPrintsWhatIsRun() throws IOException {
        String run = Files.readString(Path.of("src/test/java/dev/waybill/testkit/SagaManualTest.java"));

        assertThat(Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
                        .matcher(Files.readString(Path.of("../docs/sagas.md")))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(run).containsIgnoringWhitespaces(block.group(1)));
    }

    private void answer(Object... events) {
        kit.waybill().inTransaction(tx -> tx.publishAll(List.of(events)));
        kit.deliver();
    }

    private void assertEnd(String state, List<String> reserved, String... transfers) {
        assertThat(orders.states()).containsExactly(state);
        assertThat(stock.reserved()).isEqualTo(reserved);
        assertThat(provider.transfers()).containsExactly(transfers);
        kit.assertNothingFailed();
    }

    private record Orders(TestDatabase database) {

        void insert(Connection connection, String order, String state) throws SQLException {
            Jdbc.execute(connection, "INSERT INTO orders VALUES (?, ?)", order, state);
        }

        List<String> states() {
            return database.rows("SELECT state FROM orders");
        }
    }

    private record Stock(TestDatabase database) {

        void reserve(Connection connection, String order) throws SQLException {
            Jdbc.execute(connection, "INSERT INTO reservation VALUES (?)", order);
        }

        void release(Connection connection, String order) throws SQLException {
            Jdbc.execute(connection, "DELETE FROM reservation WHERE id = ?", order);
        }

        List<String> reserved() {
            return database.rows("TABLE reservation");
        }
    }

    /** It drops a repeat by its idempotency key. */
    private static final class Provider {

        private final Map<String, String> transfers = new LinkedHashMap<>();
        boolean down;

        void charge(String order, String key) {
            if (down) {
                throw new ServiceDown(Duration.ofMinutes(4), "The provider does not answer.");
            }
            transfers.putIfAbsent(key, "charge " + order);
        }

        void refund(String order, String key) {
            transfers.putIfAbsent(key, "refund " + order);
        }

        List<String> transfers() {
            return List.copyOf(transfers.values());
        }
    }
}
