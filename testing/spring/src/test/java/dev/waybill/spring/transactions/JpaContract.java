package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.spring.bank.Entries;
import dev.waybill.spring.bank.Entry;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.OnJpa;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.bank.Standing;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.Wait;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** What a persistence context adds. */
abstract class JpaContract extends ListeningContract {

    private static final String TOO_LONG = "x".repeat(31);

    JpaContract(Server server) {
        super(server);
    }

    @Override
    App application() {
        return App.on(database, Ledger.class, OnJpa.class).with(Feature.JPA);
    }

    /** Were keys locked at the call, the first would hold the key and want the row, and the second the reverse. */
    @Test
    void publishingAndChangingInOppositeOrdersDoesNotDeadlock() {
        String id = repository().save(new Entry(account, "new")).id();
        CompletableFuture<Void> published = new CompletableFuture<>();
        CompletableFuture<Void> rowLocked = new CompletableFuture<>();

        CompletableFuture<Void> first = CompletableFuture.runAsync(
                () -> inTransaction(() -> {
                    publish("first");
                    published.complete(null);
                    await(rowLocked);
                    repository().findById(id).orElseThrow().amend("by first");
                }),
                work -> new Thread(work).start());
        inTransaction(() -> {
            await(published);
            repository().findById(id).orElseThrow().amend("by second");
            repository().flush();
            rowLocked.complete(null);
            publish("second");
        });
        await(first);

        awaitEntries("by first", "second#1", "first#2");
    }

    @Test
    void anotherConnectionsEventDoesNotWaitForOneThatIsKeptBack() throws SQLException {
        try (Connection other = database.begin()) {
            waybill.inTransaction(tx -> {
                publish("kept back");
                waybill.publish(other, new Posted(account, "apart"));
                other.commit();
            });
        }

        awaitEntries("apart#1", "kept back#2");
    }

    @Test
    void aSecondManagerCannotCommitHalfOfAListener() {
        JdbcTransactionManager second = new JdbcTransactionManager(app.getBean(DataSource.class));
        app.getBean(TransactionTracker.class).postProcessBeforeInitialization(second, "second");
        ledger.after(
                "halved",
                event -> new TransactionTemplate(second)
                        .executeWithoutResult(
                                status -> jdbc.update("INSERT INTO entry VALUES ('half', ?, 'half')", account)));
        commit("halved");

        assertThat(awaitFailure()).startsWith("2 ").contains("A second transaction manager");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aPublishersFailingFlushTakesItsEventAlong() {
        assertThatThrownBy(() -> inTransaction(() -> {
                    publish("undone");
                    journal.write(account, TOO_LONG);
                }))
                .isInstanceOf(DataIntegrityViolationException.class);
        commit("next");

        awaitEntries("next#1");
    }

    @Test
    void aListenersFailingFlushIsCountedAndLeavesNothingInTheSession() {
        List<Integer> inSession = new CopyOnWriteArrayList<>();
        Ledger.Script count = event -> inSession.add(session().getStatistics().getEntityCount());
        ledger.after("unflushable", event -> {
            count.run(event);
            journal.write(account, TOO_LONG);
        });
        ledger.after("innocent", count);
        commit("unflushable");
        assertThat(awaitFailure()).startsWith("2 ").contains("too long");
        assertThat(entries()).isEmpty();

        openAccount();
        commit("innocent");
        awaitEntries("innocent#1");
        assertThat(inSession).containsExactly(1, 1, 1);
    }

    @Test
    void aConstraintThatFailsInTheCommitIsACountedFailure() {
        server.assume(Server.POSTGRESQL);
        database.execute("CREATE TABLE once (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        ledger.after("twice", event -> jdbc.execute("INSERT INTO once VALUES (1), (1)"));
        commit("twice");

        assertThat(awaitFailure()).startsWith("2 ").contains("once_n_key");
        assertThat(entries()).isEmpty();
    }

    @Test
    void domainEventsCommitWithTheRepositorysOwnTransaction() {
        repository().save(new Entry(account, "saved").raising(new Posted(account, "raised")));

        awaitEntries("saved", "raised#1");
    }

    @Test
    void aManagedAggregatesEventsArePublishedWithoutASave() {
        String id = repository().save(new Entry(account, "new")).id();

        inTransaction(() -> session().find(Standing.class, id).amend("changed"));
        inTransaction(() -> {
            Entry entry = repository().findById(id).orElseThrow();
            repository().save(entry.raising(new Posted(account, "saved")));
            entry.raising(new Posted(account, "unsaved"));
        });
        commit("last");

        awaitEntries("changed", "amended#1", "flushed#2", "saved#3", "unsaved#4", "last#5");
    }

    @Test
    void anAggregatesRefusedEventFailsItsTransaction() {
        String id = repository().save(new Entry(account, "new")).id();

        assertThatThrownBy(() -> inTransaction(() -> repository()
                        .findById(id)
                        .orElseThrow()
                        .raising(new Posted(null, "keyless"))
                        .amend("changed")))
                .hasMessageContaining("key");

        assertThat(entries()).containsExactly("new");
    }

    @Test
    void anEntityCallbackCanPublishDuringTheLastFlush() {
        inTransaction(() -> journal.write(account, OnJpa.ANNOUNCE));
        ledger.after("chained", event -> journal.write(account, OnJpa.ANNOUNCE));
        inTransaction(() -> {
            publish("chained");
            journal.write(account, OnJpa.ANNOUNCE);
        });

        awaitEntries("announce", "announced#1", "announce", "chained#2", "announced#3", "announce", "announced#4");
    }

    @Test
    void publishingDoesNotFlushWhatTheApplicationWouldNotHave() {
        inTransaction(() -> {
            session().setHibernateFlushMode(FlushMode.MANUAL);
            journal.write(account, "discarded");
            publish("kept");
        });

        awaitEntries("kept#1");
    }

    private Entries repository() {
        return app.getBean(Entries.class);
    }

    private Session session() {
        EntityManager current =
                EntityManagerFactoryUtils.getTransactionalEntityManager(app.getBean(EntityManagerFactory.class));
        return current.unwrap(Session.class);
    }

    private static void await(CompletableFuture<Void> future) {
        future.orTimeout(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS).join();
    }
}
