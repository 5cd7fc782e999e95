package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The manager's commit on a driver that replaces a lost connection, which then looks sound. */
class LostCommitTest extends Bank {
    private TcpProxy proxy;

    LostCommitTest() {
        super(Server.MYSQL_FAMILY);
    }

    @Override
    App application() {
        MySqlServer mysql = (MySqlServer) database.server();
        try {
            proxy = new TcpProxy(mysql.port());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String url = mysql.url(MySqlServer.Brand.MARIADB, database.name(), proxy.port());
        return App.on(database, Ledger.class, Journal.OnJdbc.class)
                .properties("spring.datasource.url=" + url.replace("://", ":sequential://"));
    }

    @AfterAll
    void stopProxy() throws IOException {
        app.close();
        proxy.close();
    }

    @Test
    void inTransactionIsInDoubt() {
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(new Posted(account, "committed"));
                    cutReplyTo("COMMIT");
                }))
                .isInstanceOf(CommitInDoubtException.class);

        awaitEntries("committed#1");
    }

    @Test
    void aListenerPaysNothingForItsLostConnectionOrCommit() {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        List<Integer> outcomes = new CopyOnWriteArrayList<>();
        ledger.after("unlucky", event -> {
            attempts.add(event.attempt());
            if (attempts.size() == 1) {
                cutReplyTo("SELECT 7");
                jdbc.execute("SELECT 7");
            }
            cutReplyTo("COMMIT");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int outcome) {
                    outcomes.add(outcome);
                }
            });
        });
        commit("unlucky");
        commit("next");

        awaitEntries("unlucky#1", "next#2");
        assertThat(attempts).containsExactly(1, 1);
        assertThat(outcomes).hasSize(1).doesNotContain(TransactionSynchronization.STATUS_COMMITTED);
    }

    private void cutReplyTo(String text) {
        proxy.cutReplyTo(
                text,
                jdbc.queryForObject(
                        "SELECT SUBSTRING_INDEX(host, ':', -1) FROM information_schema.processlist"
                                + " WHERE id = CONNECTION_ID()",
                        Integer.class));
    }
}
