package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Event;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An application whose ledger refuses some events until it is mended. */
final class Shop implements AutoCloseable {
    static final String MOUNT = "/ops/waybill";

    final TestDatabase database;
    final Waybill waybill;
    final Operations operations;

    private HttpServer server;
    private volatile boolean mended;

    Shop(DatabaseServer databaseServer) {
        database = databaseServer.newDatabase();
        database.execute("CREATE TABLE posted (id varchar(255))");
        waybill = Waybill.builder(database.pool(10))
                .listener("ledger", "invoice.*", this::post)
                .inbox(Inbox.named("partners"))
                .pollInterval(Duration.ofMillis(50))
                .start();
        operations = waybill.operations();
    }

    /** Returns the dashboard's address. */
    String serve(Dashboard dashboard) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(MOUNT, dashboard.httpHandler());
        server.start();
        return "http://127.0.0.1:" + server.getAddress().getPort() + MOUNT + "/";
    }

    static NewEvent paid(String id, String key) {
        return NewEvent.json("invoice.paid", "{\"amount\":10.50}").withId(id).withKey(key);
    }

    void publish(NewEvent event) {
        waybill.inTransaction(tx -> tx.publish(event));
        Wait.until(() -> operations.trace(event.id()).events().get(0).event().position() > 0);
    }

    /** Publishes an event, and returns its position once it is FAILED with this error. */
    long fail(NewEvent event, String error) {
        publish(event.withHeader("refuse", error));
        Failures it = Failures.all().withId(event.id());
        Wait.until(() -> !operations.failed(it).isEmpty());
        return operations.failed(it).get(0).event().position();
    }

    /** Hands the inbox a message without an id, and returns the number under which it is set aside. */
    long setAside(Map<String, String> headers, String body) {
        waybill.intake("partners").accept(IncomingMessage.of(Map.of(), headers, "text/html", body.getBytes(UTF_8)));
        return database.number("SELECT max(id) FROM waybill_set_aside");
    }

    void mend() {
        mended = true;
    }

    List<String> posted() {
        return database.rows("SELECT id FROM posted ORDER BY id");
    }

    List<String> failedIds() {
        return operations.failed(Failures.all()).stream()
                .map(failed -> failed.event().id())
                .toList();
    }

    /** Oldest first. */
    List<String> record() {
        return database.rows("SELECT actor, action, reason FROM waybill_action ORDER BY id").stream()
                .map(String::strip)
                .toList();
    }

    void stopServing() {
        if (server != null) {
            server.stop(0);
        }
    }

    @Override
    public void close() {
        stopServing();
        waybill.close();
        database.close();
    }

    private void post(Event<byte[]> event, Transaction tx) throws SQLException {
        if (!mended && event.headers().containsKey("refuse")) {
            throw new PermanentFailure(event.headers().get("refuse"));
        }
        Jdbc.execute(tx.connection(), "INSERT INTO posted VALUES (?)", event.id());
    }
}
