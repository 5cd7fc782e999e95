package dev.waybill.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Database;
import dev.waybill.examples.ledger.Accounts;
import dev.waybill.examples.ledger.InvoicePaid;
import dev.waybill.examples.ledger.Journal;
import dev.waybill.examples.ledger.Ledger;
import dev.waybill.examples.ledger.Postings;
import dev.waybill.examples.ledger.ProductSold;
import dev.waybill.examples.ledger.Sales;
import dev.waybill.examples.ledger.Stock;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The audit can fail: each test spoils sound books in one way. There are no Waybill tables here for it to read. */
@ParameterizedClass
@ValueSource(strings = {"PostgreSQL", "MariaDB", "MySQL"})
class AuditTest {

    @AutoClose
    private final TestDatabase database;

    private final Dialect dialect;
    private Connection connection;

    AuditTest(String server) {
        database = switch (server) {
            case "MariaDB" -> MySqlServer.mariadb().newDatabase();
            case "MySQL" -> MySqlServer.mysql().newDatabase();
            default -> PostgresServer.shared().newDatabase();
        };
        dialect = Dialect.of(new Database(database.url(), "", ""));
    }

    @BeforeEach
    void writeSoundBooks() throws Exception {
        DataSource pool = database.pool(2);
        connection = pool.getConnection();
        Ledger.createTables(connection);
        Sales.issueInvoice(connection, "INV-1", new BigDecimal("100"));
        Sales.issueInvoice(connection, "INV-2", new BigDecimal("100"));
        Sales.addProduct(connection, "CHAIR");
        Stock.open(connection, "CHAIR", 10);
        for (Task task : List.of(
                new Task.Payment("PAY-1", "INV-1", BigDecimal.TEN, Accounts.BANK),
                new Task.Payment("PAY-2", "INV-1", BigDecimal.TEN, Accounts.BANK),
                new Task.Payment("PAY-3", "INV-2", BigDecimal.TEN, Accounts.BANK),
                new Task.Sale("SALE-1", "CHAIR", 1),
                new Task.Sale("SALE-2", "CHAIR", 1),
                new Task.Project("PRJ-1", BigDecimal.TEN))) {
            new NaiveApplication(pool).transact(tx -> {
                task.run(tx);
                return true;
            });
        }
    }

    @Test
    void soundBooksPass() throws SQLException {
        BigDecimal total = new BigDecimal("40.00");

        assertThat(Audit.of(connection, dialect)).isEqualTo(new Audit(6, 6, 0, 0, 0, 0, total, total, 0, 0, 0));
        assertThat(Audit.of(connection, dialect).passed()).isTrue();
    }

    @Test
    void findsLostEffects() throws SQLException {
        database.execute("INSERT INTO payment VALUES ('PAY-4', 'INV-2', 2, 10, '1000')");
        database.execute("INSERT INTO sale VALUES ('SALE-3', 'CHAIR', 3, 1)");
        database.execute("INSERT INTO project VALUES ('PRJ-2', 10)");

        assertFindsOnly(Map.of("lost", 3L));
        assertThat(Audit.of(connection, dialect))
                .extracting(Audit::published, Audit::applied)
                .containsExactly(9L, 6L);
    }

    @Test
    void findsDuplicatedEffects() throws SQLException {
        Journal.post(connection, Postings.of(new InvoicePaid("PAY-1", "INV-1", BigDecimal.TEN, Accounts.BANK)));
        Stock.lower(connection, new ProductSold("SALE-1", "CHAIR", 1));

        assertFindsOnly(Map.of("duplicated", 2L));
    }

    @Test
    void findsEffectsOutOfOrder() throws SQLException {
        swap("journal_entry", "document_id", "PAY-1", "PAY-2");
        swap("stock_movement", "sale_id", "SALE-1", "SALE-2");

        assertFindsOnly(Map.of("outOfOrder", 2L));
    }

    @Test
    void differentInvoicesMayPassEachOther() throws SQLException {
        swap("journal_entry", "document_id", "PAY-2", "PAY-3");

        assertThat(Audit.of(connection, dialect).passed()).isTrue();
    }

    @Test
    void findsAnEffectWithoutAnEvent() throws SQLException {
        Stock.lower(connection, new ProductSold("SALE-9", "CHAIR", 1));

        assertFindsOnly(Map.of("unexplained", 1L));
    }

    @Test
    void findsUnbalancedEntriesEvenIfTheTotalsAgree() throws SQLException {
        database.execute("UPDATE journal_line SET debit = debit + 1 WHERE entry_id = 1 AND number = 1");
        database.execute("UPDATE journal_line SET debit = debit - 1 WHERE entry_id = 2 AND number = 1");

        assertFindsOnly(Map.of("unbalancedEntries", 2L));
    }

    @Test
    void findsBalancesAndStockThatTheirMovementsDoNotExplain() throws SQLException {
        database.execute("UPDATE account SET balance = balance + 1 WHERE code = '1000'");
        assertFindsOnly(Map.of("wrongBalances", 1L));

        database.execute("UPDATE account SET balance = balance - 1 WHERE code = '1000'");
        database.execute("UPDATE stock SET on_hand = 0");
        assertFindsOnly(Map.of("wrongStock", 1L));
    }

    private void swap(String table, String column, String one, String other) {
        database.execute(
                "UPDATE %1$s SET %2$s = CASE %2$s WHEN ? THEN ? ELSE ? END WHERE %2$s IN (?, ?)"
                        .formatted(table, column),
                one,
                other,
                one,
                one,
                other);
    }

    private void assertFindsOnly(Map<String, Long> findings) throws SQLException {
        Settings settings = new Settings(false, 6, 0, 1, Duration.ofSeconds(1));
        Report report = new Report(settings, Audit.of(connection, dialect), 0, true, Duration.ZERO, Optional.empty());

        for (String count : List.of(
                "lost",
                "duplicated",
                "outOfOrder",
                "unexplained",
                "unbalancedEntries",
                "wrongBalances",
                "wrongStock")) {
            assertThat(report.fields()).containsEntry(count, findings.getOrDefault(count, 0L));
        }
        assertThat(report.passed()).isFalse();
        assertThat(report.text()).contains("<--", "FAILED");
    }
}
