package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static dev.waybill.jta.Narayana.REGISTRY;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A process on Narayana and Agroal that is killed while it publishes and delivers. */
@Tag("slow")
class KillTest {

    private static final Engine ENGINE = Engine.valueOf(System.getProperty("waybill.engine", "POSTGRESQL"));
    private static final int KILLS = Integer.getInteger("waybill.kills", 3);
    private static final int ACCOUNTS = 5;

    @EventType("kill.paid")
    record Paid(@EventKey String account, String payment) {}

    @Test
    void eachPaymentIsBookedOnceAndInOrder() throws Exception {
        TestDatabase db = ENGINE.database();
        db.execute("CREATE TABLE payment (n serial, account varchar(10), id varchar(36))");
        db.execute("CREATE TABLE booking (n serial, account varchar(10), id varchar(36))");

        for (int kill = 0; kill < KILLS; kill++) {
            long enough = count(db, "booking") + ThreadLocalRandom.current().nextInt(30, 90);
            try (ChildJvm child = new ChildJvm(List.of(), Service.class, db.url(), ENGINE.name())) {
                Wait.until(() -> count(db, "booking") >= enough || !child.isAlive());
                assertThat(child.isAlive()).as(child.output()).isTrue();
                child.kill();
            }
        }
        try (var pool = Narayana.pool(db.url(), ENGINE::enlist);
                Waybill last = Service.start(pool)) {
            Wait.untilAsserted(() -> assertThat(byAccount(db, "booking")).isEqualTo(byAccount(db, "payment")));
            assertThat(last.operations().failed("bookings", 1)).isEmpty();
        }

        assertThat(byAccount(db, "booking")).hasSize(ACCOUNTS).isEqualTo(byAccount(db, "payment"));
        System.out.println(count(db, "booking") + " payments were booked under " + KILLS + " kills on " + ENGINE);
    }

    private static long count(TestDatabase db, String table) {
        return db.number("SELECT count(*) FROM " + table);
    }

    private static Map<String, List<String>> byAccount(TestDatabase db, String table) {
        return db.rows("SELECT account, id FROM " + table + " ORDER BY n").stream()
                .collect(groupingBy(row -> row.substring(0, row.indexOf(' '))));
    }

    /** A tenth of its payments are rolled back, and a tenth of its attempts fail after their write. */
    public static final class Service {

        public static void main(String[] arguments) throws Exception {
            DataSource pool = Narayana.pool(arguments[0], Engine.valueOf(arguments[1])::enlist);
            Waybill waybill = start(pool);
            for (long n = 0; ; n++) {
                Paid paid = new Paid("a" + n % ACCOUNTS, UUID.randomUUID().toString());
                MANAGER.begin();
                waybill.publish(paid);
                insert(pool, "payment", paid);
                if (isUnlucky()) {
                    MANAGER.rollback();
                } else {
                    MANAGER.commit();
                }
            }
        }

        static Waybill start(DataSource pool) {
            return Waybill.builder(pool)
                    .transactionManager(new JtaTransactions(MANAGER, REGISTRY, pool))
                    .retry(Retry.attempts(100).withDelays(Duration.ofMillis(1), Duration.ofMillis(1)))
                    .pollInterval(Duration.ofMillis(100))
                    .listener("bookings", Paid.class, (event, tx) -> {
                        Narayana.transactional(() -> insert(pool, "booking", event.payload()));
                        if (isUnlucky()) {
                            throw new IllegalStateException("Unlucky.");
                        }
                    })
                    .start();
        }

        private static void insert(DataSource pool, String table, Paid paid) throws SQLException {
            try (Connection connection = pool.getConnection()) {
                Jdbc.execute(
                        connection,
                        "INSERT INTO " + table + " (account, id) VALUES (?, ?)",
                        paid.account(),
                        paid.payment());
            }
        }

        private static boolean isUnlucky() {
            return ThreadLocalRandom.current().nextInt(10) == 0;
        }
    }
}
