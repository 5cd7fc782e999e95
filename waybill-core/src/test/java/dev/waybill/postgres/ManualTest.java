package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalListener;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.contract.MemoryBroker;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the examples of the README and the manual, and checks that they are the ones printed there. */
@SuppressWarnings("SameNameButDifferent") // The first example declares its own record.
class ManualTest extends PostgresRig {

    private static final ThreadLocal<String> CURRENT_TENANT = new ThreadLocal<>();
    private static final Path ROOT = Path.of("..");
    private static final List<String> RUN_BY_THEIR_MODULES = List.of(
            "changing-events.md",
            "jta.md",
            "quarkus.md",
            "payloads.md",
            "monitoring.md",
            "testing.md",
            "tutorial.md",
            "sagas.md",
            "recurring.md",
            "dashboard.md",
            "idempotent-requests.md",
            "customer-webhooks.md",
            "receiving-webhooks.md");

    private final Books journal = new Books();
    private final Books invoices = new Books();
    private final String id = "4711";
    private final BigDecimal amount = new BigDecimal("10.50");

    private static final class Books {
        volatile boolean closed;

        void markPaid(Connection connection, String invoice) throws SQLException {
            note(connection, "paid " + invoice);
        }

        void post(Connection connection, Object entry) throws SQLException {
            if (closed) {
                throw new PermanentFailure("The books are closed.");
            }
            note(connection, entry.toString());
        }

        void note(Connection connection, String text) throws SQLException {
            Jdbc.execute(connection, "INSERT INTO books VALUES (?)", text);
        }
    }

    private static final class Bank {
        final Map<String, Object> transfers = new ConcurrentHashMap<>();

        void transfer(Object payment, String reference) {
            transfers.put(reference, payment);
        }

        boolean hasTransfer(String reference) {
            return transfers.containsKey(reference);
        }
    }

    @EventType("sales.invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    @BeforeEach
    void createBooks() {
        db.execute("CREATE TABLE books (line text)");
    }

    @Test
    void everyJavaExampleIsInThisFile() throws IOException {
        String source = squeeze(Files.readString(Path.of("src/test/java/dev/waybill/postgres/ManualTest.java")));
        assertThat(examples("java"))
                .isNotEmpty()
                .allSatisfy(example -> assertThat(source).contains(squeeze(example)));
    }

    @Test
    void theFirstExample() throws SQLException {
        DataSource dataSource = db.pool(10);

        @EventType("sales.invoice.paid")
        record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

        Waybill waybill = Waybill.builder(dataSource)
                .listener("ledger", InvoicePaid.class, (event, tx) -> journal.post(tx.connection(), event.payload()))
                .start();

        waybill.inTransaction(tx -> {
            invoices.markPaid(tx.connection(), id);
            tx.publish(new InvoicePaid(id, amount));
        });

        closeLater(waybill);
        awaitBooks("paid 4711", "InvoicePaid[invoiceId=4711, amount=10.50]");
    }

    @Test
    void listeningFailingAndRetrying() throws SQLException {
        WaybillBuilder builder = node();
        builder.listener(Listener.named("ledger")
                .on(InvoicePaid.class, (event, tx) -> journal.post(tx.connection(), event.payload()))
                .on("projects.*", String.class, (event, tx) -> journal.note(tx.connection(), event.payload()))
                .grouped()
                .retry(Retry.attempts(20).withDelays(Duration.ofSeconds(1), Duration.ofMinutes(10))));
        Waybill waybill = start(builder);
        journal.closed = true;

        try (Connection connection = db.begin()) {
            connection.setAutoCommit(false);
            invoices.markPaid(connection, id);
            waybill.publish(connection, new InvoicePaid(id, amount));
            connection.commit();
        }
        awaitFailed(waybill, "ledger");
        journal.closed = false;
        for (FailedEvent failed : waybill.operations().failed("ledger", 100)) {
            waybill.operations().retry(failed);
        }

        awaitBooks("paid 4711", "InvoicePaid[invoiceId=4711, amount=10.50]");
    }

    @Test
    void retryingAGroupAsTheRunbookSays() {
        journal.closed = true;
        Waybill waybill = start(
                node().listener("ledger", InvoicePaid.class, (event, tx) -> journal.post(tx.connection(), "posted")));
        publish(waybill, new InvoicePaid("1", amount), new InvoicePaid("2", amount), new InvoicePaid("2", amount));
        awaitRest();
        journal.closed = false;
        Operations operations = waybill.operations();

        Operations.FailureGroup group =
                operations.failureGroups(Failures.of("ledger")).get(0);
        Failures alike = Failures.of(group.subscription()).inGroup(group.error());
        operations.as("ada").retry(alike.limit(1));
        operations.as("ada").retry(alike);

        awaitBooks("posted", "posted", "posted");
    }

    @Test
    void askingABankFirst() {
        Bank bank = new Bank();
        WaybillBuilder builder = node();
        builder.listener(ExternalListener.named("payout")
                .on(InvoicePaid.class, event -> bank.transfer(event.payload(), event.idempotencyKey()))
                .askFirst(event -> bank.hasTransfer(event.idempotencyKey()))
                .rateLimit(50, Duration.ofSeconds(1)));

        publish(start(builder), new InvoicePaid(id, amount));

        Wait.untilAsserted(() -> assertThat(bank.transfers).containsValue(new InvoicePaid(id, amount)));
    }

    @Test
    void servingTenantsUntilOneLeaves() {
        journal.closed = true;
        WaybillBuilder builder = node().listener(
                        "ledger",
                        InvoicePaid.class,
                        (event, tx) -> journal.post(tx.connection(), CURRENT_TENANT.get()));
        builder.tenantContext(TenantContext.of(CURRENT_TENANT)).requireTenant("sales.*");
        builder.inbox(Inbox.named("billing").trustTenant());
        Waybill waybill = start(builder);
        try (TenantContext.Scope scope = waybill.enterTenant("acme")) {
            publish(waybill, new InvoicePaid(id, amount));
        }
        awaitFailed(waybill, "ledger");
        journal.closed = false;

        Operations acme = waybill.operations().forTenant("acme");
        acme.retry(Failures.of("ledger"));
        acme.pause("ledger");
        acme.resume("ledger");
        awaitBooks("acme");

        acme.pauseAll();
        waybill.operations().removeTenant("acme", "The contract has ended.");
        assertThat(acme.traceKey(id, Long.MAX_VALUE, 10).events()).isEmpty();
    }

    @Test
    void addingAndRemovingTenantsDatabases() {
        DataSource acmePool = closeLater(db.server().newDatabase()).pool(2);
        DataSource globexPool = closeLater(db.server().newDatabase()).pool(2);
        WaybillBuilder builder = node();

        Waybill waybill = builder.tenantDatabase("acme", acmePool).start();
        waybill.tenantDatabases().add("globex", globexPool);
        waybill.tenantDatabases().remove("acme");

        assertThat(closeLater(waybill).tenantDatabases().tenants()).containsExactly("globex");
    }

    @Test
    void relayingToABroker() {
        MemoryBroker destination = new MemoryBroker();
        WaybillBuilder builder = node();
        builder.relay(Relay.named("to-broker").types("sales.*").to(destination));

        publish(start(builder), NewEvent.of(new InvoicePaid(id, amount)).withId("payment"));

        destination.await(1);
        assertThat(destination.ids()).containsExactly("payment");
    }

    @Test
    void takingInAMessageThatIsNoCloudEvent() {
        WaybillBuilder builder = node().listener("l", "shop.*", (event, tx) -> apply("l", event, tx));
        builder.inbox(Inbox.named("shop")
                .id(Inbox.Field.header("X-Delivery"))
                .type(Inbox.Field.constant("shop.order.changed"))
                .key(Inbox.Field.json("/order/id")));
        Waybill waybill = start(builder);
        Map<String, String> headers = Map.of("x-delivery", "d-1");
        byte[] body = "{\"order\": {\"id\": 4711}}".getBytes(StandardCharsets.UTF_8);

        Intake.Outcome outcome =
                waybill.intake("shop").accept(IncomingMessage.of(Map.of(), headers, "application/json", body));

        assertThat(outcome).isEqualTo(Intake.Outcome.STORED);
        awaitApplied("l", "d-1");
        assertThat(db.rows("SELECT event_key FROM effect")).containsExactly("4711");
    }

    @Test
    void schedulingAndCancelling() {
        Waybill waybill = start(node());
        waybill.inTransaction(tx -> {
            tx.publish(NewEvent.json("sales.invoice.overdue", "{}")
                    .withId("overdue-" + id)
                    .scheduledAfter(Duration.ofDays(30)));
        });
        waybill.inTransaction(tx -> assertThat(tx.cancel("overdue-4711")).isTrue());
    }

    @Test
    void describingEvents() {
        byte[] scan = {(byte) 0x89, 'P', 'N', 'G'};
        start(node()).inTransaction(tx -> {
            tx.publish(NewEvent.of(new InvoicePaid(id, amount))
                    .withId("payment-" + id)
                    .withHeader("till", "7"));
            tx.publish(NewEvent.json("sales.invoice.sent", "{\"total\": 10.50}").withKey(id));
            tx.publish(NewEvent.bytes("sales.invoice.scanned", "image/png", scan));
        });

        awaitRest();
        assertThat(db.rows("SELECT key_version, content_type FROM waybill_log ORDER BY position"))
                .containsExactly("1 application/json", "2 application/json", "null image/png");
    }

    @Test
    void guardingAConsumer() throws SQLException {
        Waybill waybill = start(node());
        String messageId = "1";
        for (String message : List.of("first delivery", "second delivery")) {
            try (Connection connection = db.begin()) {
                if (waybill.guards().claim(connection, "billing", "urn:shop", messageId)) {
                    journal.note(connection, message);
                }
                connection.commit();
            }
        }
        awaitBooks("first delivery");
    }

    @Test
    void payingOnce() throws SQLException {
        Waybill waybill = start(node().publishOnly());
        for (int request = 0; request < 2; request++) {
            waybill.inTransaction(tx -> {
                if (tx.publishIfNew(NewEvent.of(new InvoicePaid(id, amount)).withId("payment-" + id))) {
                    invoices.markPaid(tx.connection(), id);
                }
            });
        }
        awaitBooks("paid 4711");
    }

    @Test
    void theSqlExamplesPublish() throws IOException {
        start(node().pollInterval(Duration.ofMillis(50))
                .listener("l", "sales.*", (event, tx) -> apply("l", event, tx)));
        examples("sql").forEach(db::execute);

        awaitCount("l", 2);
        assertThat(applied("l")).hasSize(2).contains("payment-4711");
    }

    private void awaitBooks(String... lines) {
        Wait.untilAsserted(() -> assertThat(db.rows("SELECT line FROM books")).containsExactly(lines));
    }

    private static List<String> examples(String language) throws IOException {
        Pattern block = Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL);
        List<String> examples = new ArrayList<>();
        try (Stream<Path> manual = Files.list(ROOT.resolve("docs"))
                .filter(page -> page.toString().endsWith(".md"))
                .filter(page ->
                        !RUN_BY_THEIR_MODULES.contains(page.getFileName().toString()))) {
            for (Path page :
                    Stream.concat(Stream.of(ROOT.resolve("README.md")), manual).toList()) {
                block.matcher(Files.readString(page)).results().forEach(match -> examples.add(match.group(1)));
            }
        }
        return examples;
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }
}
