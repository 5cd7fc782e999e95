package dev.waybill.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Inbox;
import dev.waybill.Waybill;
import dev.waybill.cli.dashboard.Address;
import dev.waybill.cli.dashboard.WebServer;
import dev.waybill.dashboard.Dashboard;

/** The dashboard on a run's tables. Its node delivers nothing, and has the inbox so that messages can be taken in. */
final class Showroom implements AutoCloseable {
    static final String INBOX = "bank-statements";

    private final HikariDataSource pool;
    private final Waybill node;
    private final WebServer server;

    Showroom(DemoSchema schema, Address address) {
        pool = schema.pool(4);
        Waybill started = null;
        try {
            started = Waybill.builder(pool)
                    .schema(schema.name())
                    .inbox(Inbox.named(INBOX))
                    .publishOnly()
                    .start();
            node = started;
            server = WebServer.start(
                    address, Dashboard.builder().title("The demo's ledger").build(node.operations()));
        } catch (RuntimeException e) {
            if (started != null) {
                started.close();
            }
            pool.close();
            throw e;
        }
    }

    String url() {
        return server.url();
    }

    Waybill node() {
        return node;
    }

    @Override
    public void close() {
        try (pool;
                node) {
            server.close();
        }
    }
}
