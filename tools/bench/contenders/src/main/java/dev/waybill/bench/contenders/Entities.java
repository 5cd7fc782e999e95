package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Payment;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.Version;
import org.jspecify.annotations.Nullable;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

/** The usual work as Hibernate entities, in Spring's transactions. */
final class Entities {

    @Entity
    @Table(name = "payment")
    static class PaymentRow {
        @Id
        long id;

        BigDecimal amount = BigDecimal.ZERO;
    }

    @Entity
    @Table(name = "journal")
    static class JournalRow {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long place;

        int listener;
        long id;
        BigDecimal amount = BigDecimal.ZERO;
    }

    private final EntityManager manager;
    private final TransactionTemplate transactions;
    private final Journal journal;

    private Entities(EntityManager manager, TransactionTemplate transactions, Journal journal) {
        this.manager = manager;
        this.transactions = transactions;
        this.journal = journal;
    }

    static void register(GenericApplicationContext beans, Kit kit) {
        beans.registerBean(
                Entities.class,
                () -> new Entities(
                        SharedEntityManagerCreator.createSharedEntityManager(beans.getBean(EntityManagerFactory.class)),
                        beans.getBean(TransactionTemplate.class),
                        kit.journal()));
    }

    static String settings() {
        return "Spring Boot with Hibernate " + Version.getVersionString();
    }

    /** One transaction that stores the payments and publishes them. */
    void pay(List<Payment> payments, Consumer<Payment> publisher) {
        transactions.executeWithoutResult(status -> {
            for (Payment payment : payments) {
                PaymentRow row = new PaymentRow();
                row.id = payment.id();
                row.amount = payment.amount();
                manager.persist(row);
                publisher.accept(payment);
            }
        });
    }

    /** In the listener's transaction. */
    void post(Payment payment) {
        JournalRow row = new JournalRow();
        row.id = payment.id();
        row.amount = payment.amount();
        manager.persist(row);
        journal.countCall();
    }
}
