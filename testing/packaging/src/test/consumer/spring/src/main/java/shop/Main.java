package shop;

import dev.waybill.EventType;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootApplication(proxyBeanMethods = false)
public class Main {

    private static final CompletableFuture<String> RECEIVED = new CompletableFuture<>();

    @EventType("invoice.paid")
    record InvoicePaid(String invoiceId) {}

    @WaybillListener("ledger")
    void post(InvoicePaid paid) {
        RECEIVED.complete(paid.invoiceId() + " for " + MDC.get("waybill.subscription"));
    }

    public static void main(String[] arguments) throws Exception {
        try (var shop = SpringApplication.run(Main.class, "--spring.datasource.url=" + arguments[0])) {
            shop.getBean(TransactionTemplate.class)
                    .execute(status -> shop.getBean(Waybill.class).publish(new InvoicePaid("INV-1")));
            System.out.println("Received " + RECEIVED.get(60, TimeUnit.SECONDS));
        }
    }
}
