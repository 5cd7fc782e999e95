package dev.waybill.crashtest.workload;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Transaction;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The shop's listeners as a Spring application writes them. Their types are those that {@link Route} owes them. */
final class SpringListeners {

    private static final String TIMEOUT = "${shop.timeout}";

    private final Services services;
    private final JpaBooks books;

    SpringListeners(Services services, EntityManager entities) {
        this.services = services;
        this.books = new JpaBooks(entities);
    }

    @WaybillListener(value = "batch", types = "entry.*", timeout = TIMEOUT)
    void batch(List<Event<String>> events, Transaction tx) throws SQLException {
        services.applyBatch(events, tx, () -> books.post("batch", Tenants.of(tx.connection()), events));
    }

    @WaybillListener(
            value = "single",
            types = {"entry.single", "entry.hot", "single_only.entry", "poison.entry"},
            timeout = TIMEOUT)
    void single(Event<String> event, Transaction tx) throws SQLException, InterruptedException {
        apply("single", event, tx);
    }

    @WaybillListener(
            value = "capped",
            types = {"entry.single", "entry.hot", "single_only.entry"},
            lanes = "" + Services.CAP,
            timeout = TIMEOUT)
    void capped(Event<String> event, Transaction tx) throws SQLException, InterruptedException {
        apply("capped", event, tx);
    }

    @WaybillListener(
            value = "grouped",
            types = {"entry.grouped", "entry.hot"},
            grouped = true,
            timeout = TIMEOUT)
    void grouped(Event<String> event, Transaction tx) throws SQLException, InterruptedException {
        apply("grouped", event, tx);
    }

    @WaybillExternalListener(
            value = "external",
            types = {"entry.external", "entry.hot"},
            timeout = TIMEOUT,
            lease = TIMEOUT)
    void external(ExternalEvent<String> event) throws IOException {
        services.call(event);
    }

    private void apply(String name, Event<String> event, Transaction tx) throws SQLException, InterruptedException {
        services.apply(event, tx, () -> books.post(name, Tenants.of(tx.connection()), List.of(event)));
    }
}
