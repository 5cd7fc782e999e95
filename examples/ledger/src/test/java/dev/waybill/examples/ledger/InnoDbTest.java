package dev.waybill.examples.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ledger on MariaDB at REPEATABLE READ. The tests share a database, and each has rows of its own. */
class InnoDbTest {

    @AutoClose
    private static TestDatabase database;

    private static DataSource pool;

    private final PasswordResets resets = new PasswordResets(new byte[32]);

    @BeforeAll
    static void createTables() throws Exception {
        database = MySqlServer.mariadb().newDatabase();
        pool = database.pool(16);
        try (Connection connection = pool.getConnection()) {
            Ledger.createTables(connection);
        }
    }

    @Test
    void racingPaymentsAndSalesLoseNoUpdate() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (Waybill waybill = Ledger.builder(pool).start()) {
            waybill.inTransaction(tx -> {
                Sales.issueInvoice(tx.connection(), "INV-0", new BigDecimal("20"));
                Sales.issueInvoice(tx.connection(), "INV-1", new BigDecimal("20"));
                Sales.addProduct(tx.connection(), "CHAIR");
                Stock.open(tx.connection(), "CHAIR", 50);
            });
            List<Callable<Object>> work = IntStream.range(0, 40)
                    .<Callable<Object>>mapToObj(i -> () -> {
                        waybill.inTransaction(
                                tx -> Sales.payInvoice(tx, "PAY-" + i, "INV-" + i % 2, BigDecimal.ONE, Accounts.BANK));
                        waybill.inTransaction(tx -> Sales.sell(tx, "SALE-" + i, "CHAIR", 1));
                        return i;
                    })
                    .toList();
            for (Future<Object> done : threads.invokeAll(work)) {
                done.get();
            }

            Wait.untilAsserted(() -> {
                assertThat(database.rows("SELECT code, balance FROM account WHERE balance <> 0 ORDER BY code"))
                        .containsExactly("1000 40.00", "4000 -40.00");
                assertThat(database.number("SELECT on_hand FROM stock")).isEqualTo(10);
            });
            assertThat(database.rows("SELECT paid, payment_count FROM invoice"))
                    .containsExactly("20.00 20", "20.00 20");
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void idsThatDifferInCaseOrSpacesAreDifferent() throws Exception {
        try (Connection connection = database.begin()) {
            for (String sku : List.of("DESK", "desk", "DESK ")) {
                Sales.addProduct(connection, sku);
            }

            assertThat(Jdbc.rows(connection, "SELECT sku FROM product WHERE sku = 'desk'"))
                    .containsExactly("desk");
        }
    }

    @Test
    void creatingTablesDoesNotCommitTheCallersWork() throws Exception {
        try (Connection connection = database.begin()) {
            Sales.addProduct(connection, "LAMP");

            assertThatThrownBy(() -> Ledger.createTables(connection)).hasMessageContaining("auto-commit");
            assertThat(database.rows("SELECT sku FROM product WHERE sku = 'LAMP'"))
                    .isEmpty();
        }
    }

    @Test
    void aUsedTokenIsRefusedEvenInAnOlderSnapshot() throws Exception {
        String token = request("ada@example.com");
        String sibling = request("ada@example.com");
        String other = request("Ada@example.com");
        try (Connection older = database.begin()) {
            // From 11.6 MariaDB would end this transaction, which is safe too. MySQL lets it go on.
            Jdbc.execute(older, "/*M!110602 SET innodb_snapshot_isolation = OFF */");
            Jdbc.execute(older, "SELECT * FROM password_reset");

            assertThat(redeem(token)).contains("ada@example.com");
            assertThat(resets.redeem(older, token)).isEmpty();
        }
        assertThat(redeem(sibling)).isEmpty();
        assertThat(redeem(other)).contains("Ada@example.com");
    }

    @Test
    void anOldTokenIsRefused() throws Exception {
        String token = request("bob@example.com");
        String age =
                "UPDATE password_reset SET requested_at = UTC_TIMESTAMP() - INTERVAL ? MINUTE WHERE email LIKE 'bob%'";

        database.execute(age, 16);
        assertThat(redeem(token)).isEmpty();
        database.execute(age, 10);
        assertThat(redeem(token)).contains("bob@example.com");
    }

    private String request(String email) throws SQLException {
        UUID id = UUID.randomUUID();
        try (Connection connection = pool.getConnection()) {
            ResetTable.on(connection).insert(connection, id, email);
        }
        return resets.token(id);
    }

    private Optional<String> redeem(String token) throws SQLException {
        try (Connection connection = database.begin()) {
            Jdbc.execute(connection, "SET time_zone = '+09:00'");
            Optional<String> email = resets.redeem(connection, token);
            connection.commit();
            return email;
        }
    }
}
