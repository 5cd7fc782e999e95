package dev.waybill.demo;

import dev.waybill.examples.ledger.Accounts;
import dev.waybill.examples.ledger.Journal;
import dev.waybill.examples.ledger.Sales;
import dev.waybill.examples.ledger.Stock;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** The run's business, as tasks numbered from 1. Every process works out the same task from the seed and its number. */
record Workload(int size, long seed) {

    /** Its first payment goes to an account that nobody has opened, and a few ordinary ones follow. */
    static final String BAD_INVOICE = "INV-0";

    static final String UNOPENED_ACCOUNT = "1010";

    private static final int PAYMENTS_AFTER_BAD_ONE = 3;
    private static final int PRODUCTS = 8;
    /** Few invoices are being paid at any time, so that their events race and order means something. */
    private static final int OPEN_INVOICES = 4;

    private static final int TASKS_PER_INVOICE = 25;

    Task task(int number) {
        SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
        BigDecimal amount = BigDecimal.valueOf(random.nextInt(100, 100_000), 2);
        int spacing = Math.max(1, size / 10);
        if (number == spacing) {
            return new Task.Payment("PAY-" + number, BAD_INVOICE, amount, UNOPENED_ACCOUNT);
        }
        int kind = random.nextInt(10);
        // The last task is held open, so it must lock no row that another needs.
        if (number == size) {
            return new Task.Project("PRJ-" + number, amount);
        }
        if (number % spacing == 0 && number / spacing <= 1 + PAYMENTS_AFTER_BAD_ONE) {
            return new Task.Payment("PAY-" + number, BAD_INVOICE, amount, Accounts.BANK);
        }
        if (kind < 5) {
            int invoice = 1 + number / TASKS_PER_INVOICE + random.nextInt(OPEN_INVOICES);
            return new Task.Payment("PAY-" + number, "INV-" + invoice, amount, Accounts.BANK);
        }
        return kind < 9
                ? new Task.Sale("SALE-" + number, sku(random.nextInt(PRODUCTS)), random.nextInt(1, 6))
                : new Task.Project("PRJ-" + number, amount);
    }

    /** Creates the products, and invoices for exactly what the tasks will pay. */
    void prepare(Connection connection) throws SQLException {
        for (int product = 0; product < PRODUCTS; product++) {
            Sales.addProduct(connection, sku(product));
            Stock.open(connection, sku(product), size);
        }
        Map<String, BigDecimal> totals = new HashMap<>();
        for (int number = 1; number <= size; number++) {
            if (task(number) instanceof Task.Payment payment) {
                totals.merge(payment.invoiceId(), payment.amount(), BigDecimal::add);
            }
        }
        for (Map.Entry<String, BigDecimal> invoice : totals.entrySet()) {
            Sales.issueInvoice(connection, invoice.getKey(), invoice.getValue());
        }
    }

    static void openMissingAccount(Connection connection) throws SQLException {
        Journal.openAccount(connection, UNOPENED_ACCOUNT, "Second bank");
    }

    private static String sku(int product) {
        return "SKU-" + (product + 1);
    }
}
