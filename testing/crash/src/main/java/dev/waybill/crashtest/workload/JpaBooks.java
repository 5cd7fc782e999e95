package dev.waybill.crashtest.workload;

import dev.waybill.Event;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import java.util.List;

/** The same {@link Books} as entities. A row is inserted at once, and balances change only when Hibernate flushes. */
@SuppressWarnings("NullAway.Init") // Hibernate fills the fields.
record JpaBooks(EntityManager entities) {

    @Entity(name = "applied")
    static class Applied {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long n;

        String consumer;

        @Column(name = "id")
        String event;

        String account;
        long amount;
        long atMs;
    }

    @Embeddable
    record Account(String consumer, String account) {}

    @Entity(name = "balance")
    static class Balance {
        @EmbeddedId
        Account id;

        long amount;
    }

    void post(String consumer, String tenant, List<Event<String>> events) {
        for (Event<String> event : events) {
            Applied row = new Applied();
            row.consumer = consumer;
            row.event = Entry.idOf(tenant, event);
            row.account = Entry.accountOf(tenant, event);
            row.amount = Amounts.read(event.payload());
            row.atMs = SharedClock.millis();
            entities.persist(row);
        }
        Books.changes(tenant, events)
                .forEach((account, change) -> lock(new Account(consumer, account)).amount += change);
    }

    private Balance lock(Account account) {
        Balance balance = entities.find(Balance.class, account, LockModeType.PESSIMISTIC_WRITE);
        if (balance == null) {
            balance = new Balance();
            balance.id = account;
            entities.persist(balance);
        }
        return balance;
    }
}
