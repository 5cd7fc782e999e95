package dev.waybill.quarkus.deployment;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalEvent;
import dev.waybill.Waybill;
import dev.waybill.quarkus.WaybillExternalListener;
import dev.waybill.quarkus.WaybillListener;
import dev.waybill.quarkus.WaybillRetry;
import io.quarkus.hibernate.orm.panache.PanacheEntity;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.transaction.Transactional;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The example in docs/quarkus.md, and what it stands on. */
public final class Manual {

    private Manual() {}

    @EventType("invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    @ApplicationScoped
    static class Invoices {
        @Inject
        Waybill waybill;

        @Transactional
        void pay(String id, BigDecimal amount) {
            Invoice invoice = Invoice.findById(id);
            invoice.paid = true;
            waybill.publish(new InvoicePaid(id, amount));
        }
    }

    @ApplicationScoped
    static class Accounting {
        @Inject
        Mailer mailer;

        @WaybillListener("ledger")
        void post(InvoicePaid paid) {
            new Posting(paid.invoiceId(), paid.amount()).persist();
        }

        @WaybillExternalListener(value = "receipt-mail", retry = @WaybillRetry(attempts = "20"))
        void mail(ExternalEvent<InvoicePaid> event) {
            mailer.sendReceipt(event.payload().invoiceId(), event.idempotencyKey());
        }
    }

    @Entity(name = "invoice")
    public static class Invoice extends PanacheEntityBase {
        @Id
        public String id;

        public boolean paid;
    }

    @Entity(name = "posting")
    public static class Posting extends PanacheEntity {
        public String invoice;
        public BigDecimal amount;

        Posting() {}

        Posting(String invoice, BigDecimal amount) {
            this.invoice = invoice;
            this.amount = amount;
        }
    }

    @Singleton
    static class Mailer {
        final Map<String, String> sent = new ConcurrentHashMap<>();

        void sendReceipt(String invoice, String idempotencyKey) {
            sent.put(invoice, idempotencyKey);
        }
    }
}
