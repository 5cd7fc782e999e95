package dev.waybill.examples.invoicing;

import dev.waybill.FailedEvent;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import dev.waybill.examples.invoicing.FlakyPortal.Tally;
import dev.waybill.schema.Keyring;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.MySqlServer.Brand;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What {@code examples/invoicing/run} runs: both services on private servers, with mishaps, and then an audit. */
public final class Walkthrough {

    static final int INVOICES = 80;
    private static final int CUSTOMERS = 8;
    private static final List<String> QUIET = List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

    /** Invoices and bookings are rows of number, customer and amount, by customer and then in the order of writing. */
    record Audit(List<String> invoices, List<String> bookings, Tally portal, Sightings sightings) {

        boolean bookedOnce() {
            return invoices.size() == INVOICES && bookings.equals(invoices);
        }

        boolean filedOnce() {
            return portal.filed()
                    .equals(IntStream.rangeClosed(1, INVOICES).boxed().toList());
        }
    }

    private Walkthrough() {}

    public static void main(String[] arguments) {
        boolean passed = false;
        try {
            passed = report(run());
        } catch (IOException | SQLException | RuntimeException e) {
            System.err.println("The example failed: " + e.getMessage());
        }
        // The servers stop, and their files go, as the JVM exits.
        System.exit(passed ? 0 : 1);
    }

    static Audit run() throws IOException, SQLException {
        Path keyring = Files.createTempDirectory("invoicing").resolve("keyring.json");
        Keyring.generate().saveAs(keyring);
        try {
            return run(keyring, new Sightings());
        } finally {
            Files.delete(keyring);
            Files.delete(keyring.getParent());
        }
    }

    private static Audit run(Path keyring, Sightings sightings) throws IOException, SQLException {
        say("Starting MySQL, RabbitMQ and the e-invoice portal.");
        MySqlServer mysql = MySqlServer.mysql();
        String broker = RabbitServer.shared().uri();
        try (TestDatabase sales = mysql.newDatabase();
                TestDatabase books = mysql.newDatabase();
                FlakyPortal portal = new FlakyPortal();
                Billing billing = new Billing(url(mysql, sales), broker, Keyring.fromFile(keyring))) {
            String[] accounting = {url(mysql, books), broker, portal.url(), keyring.toString()};

            say("Billing issues invoices 1 to 40, while accounting is not running yet.");
            issue(billing, 1, 40);
            issueAWrongOne(billing);
            Wait.until(() -> isIdle(billing.waybill()));
            sightings.addBroker(broker, 40, "invoices.0", "invoices.1");
            // Looking at them has emptied the queues.
            replay(billing);

            try (ChildJvm doomed = new ChildJvm(QUIET, Accounting.class, accounting)) {
                Wait.until(() -> isRunning(doomed) && portal.tally().filed().size() >= 5);
                doomed.kill();
                sightings.add("logs", doomed.output());
                say("Accounting starts, and is killed with %d booked and %d filed."
                        .formatted(
                                bookings(books).size(), portal.tally().filed().size()));
            }

            replay(billing);
            say("An operator replays billing's relay, so RabbitMQ gets those 40 again.");
            say("Billing issues invoices 41 to 80, and accounting starts again.");
            issue(billing, 41, INVOICES);

            try (ChildJvm restarted = new ChildJvm(QUIET, Accounting.class, accounting);
                    Waybill observer =
                            Waybill.builder(books.pool(2)).publishOnly().start()) {
                // A customer's repeats are ahead of that customer's new invoices, so by now all have been read.
                Wait.until(() -> isRunning(restarted) && bookings(books).size() >= INVOICES && isIdle(observer));
                Wait.until(() -> restarted.output().contains("There is no city"));
                sightings.add("logs", restarted.output());
                say("The last invoice has no city. A listener fails, and quotes the buyer:");
                FailedEvent failed =
                        observer.operations().failed("address-check", 1).get(0);
                say("  " + failed.error().lines().findFirst().orElseThrow());
                lookAsAnOperator(sightings, url(mysql, books), failed.event().id(), keyring);
            }
            sightings.add("database dumps", mysql.dump(sales) + mysql.dump(books));
            return new Audit(
                    sales.rows("SELECT number, customer, cents FROM invoice ORDER BY customer, number"),
                    bookings(books),
                    portal.tally(),
                    sightings);
        }
    }

    private static void lookAsAnOperator(Sightings sightings, String url, String id, Path keyring) {
        String field = "--field taxId=" + Sightings.buyer(0, true).taxId();
        for (String command : List.of(
                "failed list",
                "failed show " + id,
                "trace " + id,
                "events list",
                "events show " + id,
                "events show " + id + " --json",
                "keys verify",
                "events find " + field,
                "erase --yes " + field)) {
            List<String> arguments = new ArrayList<>(List.of(command.split(" ")));
            if (command.startsWith("keys") || command.contains("--field")) {
                arguments.add("--keyring=" + keyring);
            }
            sightings.addCommand(url, arguments.toArray(String[]::new));
        }
    }

    private static void issue(Billing billing, int first, int last) throws SQLException {
        for (int number = first; number <= last; number++) {
            billing.issue(
                    number,
                    "customer-" + number % CUSTOMERS,
                    1_000 + 25L * number,
                    Sightings.buyer(number % CUSTOMERS, number != INVOICES));
        }
    }

    private static void replay(Billing billing) {
        billing.waybill().operations().replay(Replay.from("to-accounting", 1));
        Wait.until(() -> isIdle(billing.waybill()));
    }

    private static void issueAWrongOne(Billing billing) {
        try {
            billing.issue(999, "customer-1", -1, Sightings.buyer(1, true));
        } catch (SQLException refused) {
            say("Invoice 999 has a negative amount. It rolls back, and its event with it.");
        }
    }

    private static boolean report(Audit audit) {
        Tally portal = audit.portal();
        say("The portal answered %d calls with 500, lost %d answers, and knew %d repeats by their key."
                .formatted(portal.errors(), portal.lostAnswers(), portal.repeats()));
        say("");
        say("Issued  " + audit.invoices().size());
        say("Booked  " + audit.bookings().size()
                + (audit.bookedOnce() ? "  each once, in order per customer" : "  WRONG"));
        say("Filed   " + portal.filed().size() + (audit.filedOnce() ? "  each once" : "  WRONG"));
        List<String> leaks = audit.sightings().leaks();
        say(
                leaks.isEmpty()
                        ? "No personal data in "
                                + String.join(", ", audit.sightings().places()) + "."
                        : "Personal data in " + leaks + "  WRONG");
        return audit.bookedOnce() && audit.filedOnce() && leaks.isEmpty();
    }

    private static List<String> bookings(TestDatabase books) {
        return books.rows("SELECT invoice, customer, cents FROM booking ORDER BY customer, id");
    }

    private static boolean isIdle(Waybill node) {
        return node.operations().status().subscriptions().stream().allMatch(each -> each.backlog() == 0);
    }

    private static boolean isRunning(ChildJvm service) {
        if (!service.isAlive()) {
            throw new IllegalStateException("Accounting stopped by itself. Its output is above.");
        }
        return true;
    }

    private static String url(MySqlServer server, TestDatabase database) {
        return server.url(Brand.MARIADB, database.name(), server.port());
    }

    private static void say(String line) {
        System.out.println(line);
    }
}
