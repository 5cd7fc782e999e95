package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.RequestGuard;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer.Brand;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB's driver in the modes in which it replaces a lost connection by itself, and may replay its transaction. */
class FailoverDriverTest extends MySqlRig {
    private TcpProxy proxy;

    @BeforeEach
    void startProxy() throws IOException {
        proxy = proxy();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitWhoseReplyIsLostIsInDoubt(boolean replay) {
        Waybill waybill = start(node(failingOver(replay)).listener(applying("l")));

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(NewEvent.json(TYPE, "{}"));
                    cutReplyTo("COMMIT", tx.connection());
                }))
                .isInstanceOf(CommitInDoubtException.class);

        awaitOnceInOrder("l", 1);
    }

    @Test
    void aReplayedRequestDoesNotCommitOnceARivalHasTakenItsKey() {
        Waybill waybill = start(node(failingOver(true)).publishOnly());
        RequestGuard rival = start(node().publishOnly()).requestGuard();
        GuardedRequest request =
                GuardedRequest.of("POST", "/", new byte[0]).withCaller("ada").withKey("k");
        String work = "INSERT INTO effect (listener, event_id, version, attempt) VALUES ('api', 'lost', 0, 0)";

        assertThatThrownBy(() -> waybill.requestGuard().handle(request, tx -> {
                    Jdbc.execute(tx.connection(), work);
                    proxy.reset();
                    Wait.until(() -> rival.handle(request, other -> GuardedResponse.of(200))
                                    .status()
                            == 200);
                    return GuardedResponse.of(201);
                }))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "had ended");

        assertThat(applied("api")).isEmpty();
    }

    @Test
    void workThatGoesOnAfterItsTransactionWasLostIsRolledBack() {
        Waybill waybill = start(node(failingOver(false)).publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(event("lost"));
                    cutReplyTo("SELECT 7", tx.connection());
                    assertThatThrownBy(() -> Jdbc.rows(tx.connection(), "SELECT 7"))
                            .isInstanceOf(SQLException.class);
                    tx.publish(event("half"));
                }))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContaining("rolled back");

        assertThat(db.rows("SELECT event_id FROM waybill_outbox")).isEmpty();
    }

    @Test
    void aListenerThatLosesItsConnectionSpendsNoAttempt() {
        AtomicInteger runs = new AtomicInteger();
        Waybill waybill = start(node(failingOver(false))
                .listener(applying("l", (event, tx) -> {
                            if (runs.incrementAndGet() == 1) {
                                cutReplyTo("SELECT 7", tx.connection());
                                Jdbc.rows(tx.connection(), "SELECT 7");
                            }
                        })
                        .retry(Retry.attempts(1))));
        publish(waybill, event("e"));

        awaitRest();
        assertThat(applied("l")).containsExactly("e");
    }

    @Test
    void aListenersCommitIsNotReplayed() {
        Waybill waybill = start(node(failingOver(true))
                .listener(applying("l", (event, tx) -> cutReplyTo("waybill_settle", tx.connection()))
                        .retry(Retry.attempts(1))));
        publish(waybill, event("a", "k"), event("b", "k"));

        awaitOnceInOrder("l", 2);
    }

    @Test
    void anInboxsCommitIsNotReplayed() {
        Waybill waybill = start(node(failingOver(true)).inbox(Inbox.named("in")).publishOnly());
        List<IncomingMessage> messages = List.of(IncomingMessage.of(
                Map.of("specversion", "1.0", "id", "m", "source", "urn:far", "type", TYPE),
                Map.of(),
                "application/json",
                "{}".getBytes(StandardCharsets.UTF_8)));

        Future<Void> cut = proxy.cutNextReply(Pattern.compile("waybill_end\\(TRUE"));
        assertThatThrownBy(() -> waybill.intake("in").accept(messages)).hasMessageContaining("offer them again");
        assertThat(cut).isDone();
        waybill.intake("in").accept(messages);

        assertThat(db.rows("SELECT event_id FROM waybill_outbox")).containsExactly("m");
    }

    /** Replayed, its statements would carry versions that another publisher may have taken meanwhile. */
    @Test
    void aBatchIsNotReplayed() {
        Waybill waybill = start(node(failingOver(true)).publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publishAll(events(2, 1));
                    cutReplyTo("SELECT 7", tx.connection());
                    Jdbc.rows(tx.connection(), "SELECT 7");
                }))
                .hasMessageContaining("cannot be replayed");

        assertThat(db.rows("SELECT event_id FROM waybill_outbox")).isEmpty();
    }

    private DataSource failingOver(boolean replay) {
        String url = server().url(Brand.MARIADB, db.name(), proxy.port()).replace("://", ":sequential://");
        return db.pool(config -> config.setJdbcUrl(url + "&transactionReplay=" + replay));
    }

    private void cutReplyTo(String text, Connection connection) throws SQLException {
        proxy.cutReplyTo(text, engine.sql.clientPort(connection));
    }
}
