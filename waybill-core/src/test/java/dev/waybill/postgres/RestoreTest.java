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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The runbook's steps after a restore, on a real dump. */
@Tag("slow")
class RestoreTest extends PostgresRig {

    @Test
    void startPausedSeeWhatWouldBeSentAgainAndReplayFromUpstream() {
        List<String> sent = new CopyOnWriteArrayList<>();
        ExternalListener mail =
                ExternalListener.named("mail").on(TYPE, byte[].class, event -> sent.add(event.idempotencyKey()));
        List<String> paid = new CopyOnWriteArrayList<>();
        ExternalListener payout =
                ExternalListener.named("payout").parkWhenUnsure().on(TYPE, byte[].class, event -> paid.add(event.id()));
        Waybill before = start(applying("ledger"), mail, payout);
        before.inTransaction(tx -> tx.publishAll(events(600, 3)));
        awaitRest();
        before.operations().pause("mail");
        before.operations().pause("payout");
        publish(before, event("in-flight", "k0"));
        awaitCount("ledger", 601);
        TestDatabase restored = closeLater(PostgresServer.shared().dumpAndRestore(db));
        before.operations().resumeAll();
        Wait.until(() -> sent.size() == 601);
        publish(before, event("after-the-backup", "k0"));
        Wait.until(() -> sent.size() == 602 && paid.size() == 602);
        before.close();
        List<String> sentSinceBackup = List.copyOf(sent.subList(600, 602));
        sent.clear();

        db = restored;
        Waybill after = start(node().listener(applying("ledger"))
                .listener(mail)
                .listener(payout)
                .startPaused());
        Operations operations = after.operations();
        assertThat(operations.status().subscriptions())
                .extracting(Status.Subscription::backlog)
                .containsExactly(0L, 1L, 1L);
        assertThat(operations.queued("mail", 0, 100).events())
                .extracting(event -> event.id())
                .containsExactly("in-flight");
        assertThat(fate(after, "in-flight", "ledger").state()).isEqualTo(Trace.State.APPLIED);

        // Upstream sends everything again, under the same ids.
        after.inTransaction(tx -> tx.publishAll(events(600, 3)));
        publish(after, event("in-flight", "k0"), event("after-the-backup", "k0"));
        operations.doubt("mail");
        operations.doubt("payout");
        operations.resumeAll();

        awaitOnceInOrder("ledger", 602);
        assertThat(sent).isEqualTo(sentSinceBackup);
        for (int parked = 0; parked < 2; parked++) {
            operations.skip(awaitFailed(after, "payout"), "the bank has it");
        }
        publish(after, event("new", "k0"));
        Wait.until(() -> paid.contains("new"));
        assertThat(paid).hasSize(603).doesNotHaveDuplicates();
    }
}
