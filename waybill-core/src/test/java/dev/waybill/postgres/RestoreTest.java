package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The runbook's steps after a restore, on a real dump. */
class RestoreTest extends PostgresRig {

    @Test
    void startPausedSeeWhatWouldBeSentAgainAndReplayFromUpstream() {
        List<String> sent = new CopyOnWriteArrayList<>();
        ExternalListener mail =
                ExternalListener.named("mail").on(TYPE, byte[].class, event -> sent.add(event.idempotencyKey()));
        Waybill before = start(applying("ledger"), mail);
        before.inTransaction(tx -> tx.publishAll(events(600, 3)));
        awaitRest();
        before.operations().pause("mail");
        publish(before, event("in-flight", "k0"));
        awaitCount("ledger", 601);
        TestDatabase restored = closeLater(PostgresServer.shared().dumpAndRestore(db));
        before.operations().resume("mail");
        Wait.until(() -> sent.size() == 601);
        publish(before, event("after-the-backup", "k0"));
        Wait.until(() -> sent.size() == 602);
        before.close();
        List<String> sentSinceBackup = List.copyOf(sent.subList(600, 602));
        sent.clear();

        db = restored;
        Waybill after = start(node().listener(applying("ledger")).listener(mail).startPaused());
        Operations operations = after.operations();
        assertThat(operations.status().subscriptions())
                .extracting(Status.Subscription::backlog)
                .containsExactly(0L, 1L);
        assertThat(operations.queued("mail", 0, 100).events())
                .extracting(event -> event.id())
                .containsExactly("in-flight");
        assertThat(fate(after, "in-flight", "ledger").state()).isEqualTo(Trace.State.APPLIED);

        // Upstream sends everything again, under the same ids.
        after.inTransaction(tx -> tx.publishAll(events(600, 3)));
        publish(after, event("in-flight", "k0"), event("after-the-backup", "k0"));
        operations.resumeAll();

        awaitOnceInOrder("ledger", 602);
        assertThat(sent).isEqualTo(sentSinceBackup);
    }
}
