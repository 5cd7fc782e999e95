package dev.waybill.examples.bank;

import dev.waybill.Waybill;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

@ApplicationScoped
@Transactional
public class Accounts {

    /** The bank will not make this transfer. */
    static final class Refusal extends RuntimeException {
        Refusal(String reason) {
            super(reason);
        }
    }

    private final EntityManager entities;
    private final Waybill waybill;

    Accounts(EntityManager entities, Waybill waybill) {
        this.entities = entities;
        this.waybill = waybill;
    }

    /** The debit and the event commit together, or not at all. */
    void send(String from, String to, BigDecimal amount) {
        if (amount.signum() <= 0 || amount.scale() > 2) {
            throw new Refusal("Give a positive amount, in whole cents.");
        }
        Account sender = find(from, LockModeType.PESSIMISTIC_WRITE);
        find(to, LockModeType.NONE);
        if (sender.balance.compareTo(amount) < 0) {
            throw new Refusal("The balance is too low.");
        }
        sender.balance = sender.balance.subtract(amount);
        waybill.publish(new MoneySent(from, to, amount));
    }

    /** It joins its caller's transaction, which here is a listener's. */
    void credit(String name, BigDecimal amount) {
        Account account = find(name, LockModeType.PESSIMISTIC_WRITE);
        account.balance = account.balance.add(amount);
    }

    Map<String, BigDecimal> balances() {
        Map<String, BigDecimal> balances = new TreeMap<>();
        entities.createQuery("from Account", Account.class)
                .getResultList()
                .forEach(account -> balances.put(account.name, account.balance));
        return balances;
    }

    private Account find(String name, LockModeType lock) {
        Account account = entities.find(Account.class, name, lock);
        if (account == null) {
            throw new Refusal("There is no such account.");
        }
        return account;
    }
}
