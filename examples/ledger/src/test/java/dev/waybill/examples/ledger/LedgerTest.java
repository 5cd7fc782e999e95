package dev.waybill.examples.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.FailedEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.testkit.WaybillExtension;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LedgerTest {

    private static final String BALANCES = "SELECT code, balance FROM account WHERE balance <> 0 ORDER BY code";
    private static final String POSTED = "SELECT document_id FROM journal_entry ORDER BY id";

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @RegisterExtension
    final WaybillExtension kit = WaybillExtension.of(() -> Ledger.builder(database.pool(2)));

    private Waybill waybill;

    @BeforeEach
    void openTheBooks() throws Exception {
        // Every test thereby shows that a crash before a listener's commit repeats nothing.
        kit.repeatDeliveries();
        waybill = kit.waybill();
        waybill.inTransaction(tx -> {
            Ledger.createTables(tx.connection());
            Sales.issueInvoice(tx.connection(), "INV-1", new BigDecimal("100.00"));
            Sales.issueInvoice(tx.connection(), "INV-2", new BigDecimal("100.00"));
            Sales.addProduct(tx.connection(), "CHAIR");
            Stock.open(tx.connection(), "CHAIR", 10);
        });
    }

    @Test
    void aPaymentPostsABalancedEntryAndMovesTheBalances() throws Exception {
        pay("PAY-1", "INV-1", "40.10", Accounts.BANK);

        kit.deliver();
        assertThat(database.rows(BALANCES)).containsExactly("1000 40.10", "4000 -40.10");
        assertThat(database.rows("SELECT account, debit, credit FROM journal_line ORDER BY number"))
                .containsExactly("1000 40.10 0.00", "4000 0.00 40.10");
        assertThat(database.rows("SELECT paid FROM invoice WHERE id = 'INV-1'")).containsExactly("40.10");
    }

    @Test
    void aSaleLowersTheStock() throws Exception {
        waybill.inTransaction(tx -> Sales.sell(tx, "SALE-1", "CHAIR", 3));

        kit.deliver();
        assertThat(database.rows("SELECT on_hand FROM stock")).containsExactly("7");
        assertThat(database.rows("SELECT quantity, sale_id FROM stock_movement ORDER BY id"))
                .containsExactly("10 null", "-3 SALE-1");
    }

    @Test
    void aRecordedProjectPostsItsCost() throws Exception {
        waybill.inTransaction(tx -> Projects.record(tx, "PRJ-1", new BigDecimal("1200.00")));

        kit.deliver();
        assertThat(database.rows(BALANCES)).containsExactly("2000 -1200.00", "5000 1200.00");
    }

    @Test
    void aPaymentThatRollsBackIsNeverPosted() throws Exception {
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    Sales.payInvoice(tx, "PAY-1", "INV-1", new BigDecimal("60.00"), Accounts.BANK);
                    Sales.payInvoice(tx, "PAY-2", "INV-1", new BigDecimal("60.00"), Accounts.BANK);
                }))
                .hasMessage("There is no invoice INV-1 with 60.00 left to pay.");
        kit.assertNothingPublished();
        pay("PAY-3", "INV-1", "100.00", Accounts.BANK);

        kit.deliver();
        assertThat(database.rows(POSTED)).containsExactly("PAY-3");
    }

    @Test
    void anUnknownAccountHoldsBackOnlyItsInvoiceUntilItIsOpened() throws Exception {
        pay("PAY-1", "INV-1", "10.00", "9000");
        pay("PAY-2", "INV-1", "20.00", Accounts.BANK);
        pay("PAY-3", "INV-2", "30.00", Accounts.BANK);
        kit.allowFailures().deliver();
        FailedEvent failed = kit.assertFailed(Ledger.JOURNAL_LISTENER);
        assertThat(database.rows(POSTED)).containsExactly("PAY-3");
        assertThat(failed.error()).contains("Account 9000 is not in the chart of accounts.");

        waybill.inTransaction(tx -> Journal.openAccount(tx.connection(), "9000", "Savings"));
        waybill.operations().retry(failed);

        kit.deliver();
        assertThat(database.rows(POSTED)).containsExactly("PAY-3", "PAY-1", "PAY-2");
        assertThat(database.rows(BALANCES)).containsExactly("1000 50.00", "4000 -60.00", "9000 10.00");
    }

    @Test
    void entriesThatNameTheirAccountsInOppositeOrdersDoNotDeadlock() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            Future<?> forth = threads.submit(transfers(Accounts.BANK, Accounts.PAYABLE));
            Future<?> back = threads.submit(transfers(Accounts.PAYABLE, Accounts.BANK));
            forth.get(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
            back.get(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
        } finally {
            threads.shutdownNow();
        }

        assertThat(database.rows(POSTED)).hasSize(400);
        assertThat(database.rows(BALANCES)).isEmpty();
    }

    @Test
    void theTablesWouldShowARepeat() throws Exception {
        waybill.inTransaction(tx -> {
            for (int i = 0; i < 2; i++) {
                Journal.post(tx.connection(), Postings.of(new ProjectRecorded("PRJ-1", BigDecimal.TEN)));
                Stock.lower(tx.connection(), new ProductSold("SALE-1", "CHAIR", 1));
            }
        });

        assertThat(database.rows(POSTED)).containsExactly("PRJ-1", "PRJ-1");
        assertThat(database.number("SELECT count(*) FROM stock_movement WHERE sale_id = 'SALE-1'"))
                .isEqualTo(2);
    }

    @Test
    void badAmountsAndUnbalancedEntriesAreRefused() {
        assertThatThrownBy(() -> pay("PAY-1", "INV-1", "0.005", Accounts.BANK)).hasMessageContaining("whole cents");
        assertThatThrownBy(() -> pay("PAY-1", "INV-1", "-1", Accounts.BANK)).hasMessageContaining("positive");
        assertThatThrownBy(() -> new JournalEntry(
                        "note", "N-1", List.of(JournalEntry.Line.debit(Accounts.BANK, BigDecimal.ONE))))
                .hasMessageContaining("does not balance");
    }

    private Callable<Void> transfers(String debited, String credited) {
        JournalEntry entry = new JournalEntry(
                "transfer",
                debited,
                List.of(
                        JournalEntry.Line.debit(debited, BigDecimal.ONE),
                        JournalEntry.Line.credit(credited, BigDecimal.ONE)));
        return () -> {
            for (int i = 0; i < 200; i++) {
                waybill.inTransaction(tx -> Journal.post(tx.connection(), entry));
            }
            return null;
        };
    }

    private void pay(String paymentId, String invoiceId, String amount, String account) throws SQLException {
        waybill.inTransaction(tx -> Sales.payInvoice(tx, paymentId, invoiceId, new BigDecimal(amount), account));
    }
}
