package shop;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Waybill;
import dev.waybill.micrometer.WaybillMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public final class Main {

    @EventType("invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    public static void main(String[] arguments) throws Exception {
        CompletableFuture<String> received = new CompletableFuture<>();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(arguments[0]);
            try (Waybill waybill = Waybill.builder(pool)
                    .observer(WaybillMetrics.in(new SimpleMeterRegistry()))
                    .listener("ledger", InvoicePaid.class, (event, tx) -> {
                        received.complete(event.key() + " " + event.payload().amount());
                    })
                    .start()) {
                waybill.inTransaction(tx -> tx.publish(new InvoicePaid("INV-1", new BigDecimal("12.50"))));
                String event = received.get(60, TimeUnit.SECONDS);
                System.out.println("Received " + event + " in " + Waybill.class.getModule());
            }
        }
    }
}
