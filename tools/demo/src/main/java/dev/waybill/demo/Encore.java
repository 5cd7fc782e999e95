package dev.waybill.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.IncomingMessage;
import dev.waybill.PermanentFailure;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.examples.ledger.Accounts;
import dev.waybill.examples.ledger.InvoicePaid;
import dev.waybill.examples.ledger.Journal;
import dev.waybill.examples.ledger.Ledger;
import dev.waybill.examples.ledger.Sales;
import dev.waybill.examples.ledger.Stock;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/** After the audit, keeps the ledger busy for whoever looks at the dashboard, and leaves the failures to them. */
final class Encore {
    private static final String LATE_ACCOUNT = "1020";
    private static final String SKU = "SKU-100";
    private static final int BAD_INVOICES = 3;
    private static final int PAYMENTS_EACH = 3;
    private static final int BOUNCES = 5;
    private static final int SECONDS_A_WAVE = 60;

    private final SplittableRandom random;
    private final Set<String> bounced = ConcurrentHashMap.newKeySet();
    private int serial = 1_000_000;

    Encore(long seed) {
        random = new SplittableRandom(seed);
    }

    void playUntil(Interruption interruption, DemoSchema schema, Showroom showroom, Screen screen)
            throws SQLException, InterruptedException {
        try (HikariDataSource pool = schema.pool(10);
                Waybill waybill = Ledger.builder(pool)
                        .schema(schema.name())
                        .listener(ExternalListener.named("receipt-mail")
                                .on(InvoicePaid.class, this::mail)
                                .concurrency(2)
                                .startFrom(StartFrom.now()))
                        .drainTimeout(Duration.ofSeconds(1))
                        .start()) {
            makeTrouble(waybill, showroom);
            boolean mended = false;
            while (!interruption.requested()) {
                if (!mended
                        && waybill.operations()
                                        .failed(Ledger.JOURNAL_LISTENER, 10)
                                        .size()
                                >= BAD_INVOICES) {
                    waybill.inTransaction(tx -> Journal.openAccount(tx.connection(), LATE_ACCOUNT, "Third bank"));
                    screen.say(System.lineSeparator() + "Your turn: " + BAD_INVOICES
                            + " payments are FAILED because account " + LATE_ACCOUNT + " was missing. It is open now.");
                    screen.say("Retry them at " + showroom.url() + " while the ledger runs on. Ctrl-C ends it.");
                    mended = true;
                }
                trade(waybill);
                double wave = Math.sin(Instant.now().getEpochSecond() * 2 * Math.PI / SECONDS_A_WAVE);
                Thread.sleep(Math.round(random.nextDouble(0.5, 1.5) * 1000 / (14 + 10 * wave)));
            }
        }
    }

    private void makeTrouble(Waybill waybill, Showroom showroom) throws SQLException {
        waybill.inTransaction(tx -> {
            Sales.addProduct(tx.connection(), SKU);
            Stock.open(tx.connection(), SKU, Integer.MAX_VALUE);
        });
        for (int invoice = 0; invoice < BAD_INVOICES; invoice++) {
            payOff(waybill, LATE_ACCOUNT);
        }
        // The bank uses an id twice, so the second message is set aside, and can be taken in.
        byte[] statement = "{\"statement\":\"S-12\",\"closing\":18204.50}".getBytes(UTF_8);
        for (String type : new String[] {"bank.statement.drafted", "bank.statement.issued"}) {
            Map<String, String> attributes =
                    Map.of("specversion", "1.0", "id", "S-12", "source", "/bank", "type", type);
            showroom.node()
                    .intake(Showroom.INBOX)
                    .accept(IncomingMessage.of(attributes, Map.of(), "application/json", statement));
        }
    }

    private void trade(Waybill waybill) throws SQLException {
        int kind = random.nextInt(10);
        if (kind < 3) {
            payOff(waybill, Accounts.BANK);
        } else {
            Task task = kind < 9
                    ? new Task.Sale("SALE-" + ++serial, SKU, random.nextInt(1, 6))
                    : new Task.Project("PRJ-" + ++serial, amount());
            waybill.inTransaction(task::run);
        }
    }

    /** A new invoice and its instalments, of which the first goes to this account. */
    private void payOff(Waybill waybill, String firstAccount) throws SQLException {
        String invoice = "INV-" + ++serial;
        BigDecimal instalment = amount();
        waybill.inTransaction(tx -> {
            Sales.issueInvoice(tx.connection(), invoice, instalment.multiply(BigDecimal.valueOf(PAYMENTS_EACH)));
            for (int i = 0; i < PAYMENTS_EACH; i++) {
                Sales.payInvoice(tx, "PAY-" + ++serial, invoice, instalment, i == 0 ? firstAccount : Accounts.BANK);
            }
        });
    }

    private BigDecimal amount() {
        return BigDecimal.valueOf(random.nextInt(100, 100_000), 2);
    }

    /** It stands in for a mail server that is too slow for the peaks, and refuses a few receipts once. */
    private void mail(ExternalEvent<InvoicePaid> event) throws InterruptedException {
        Thread.sleep(120);
        if (event.payload().paymentId().endsWith("50") && bounced.size() < BOUNCES && bounced.add(event.id())) {
            throw new PermanentFailure("552 The mailbox for " + event.key() + " is full.");
        }
    }
}
