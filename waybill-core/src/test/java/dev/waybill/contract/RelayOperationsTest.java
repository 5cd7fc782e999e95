package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventSummary;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Replay;
import dev.waybill.SetupException;
import dev.waybill.StartFrom;
import dev.waybill.Status;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RelayOperationsTest extends RelayContract {

    @Test
    void aReplaySendsAgainAllButWhatWasSkipped() {
        refuseBad(true);
        Waybill waybill = start(relay());
        publish(waybill, event("e1", "k"), event("bad", "k"), event("e3", "k"));
        waybill.operations().skip(awaitFailed(waybill, "r"), "sent by hand");
        assertThat(sentAtRest()).containsExactly("e1", "e3");
        broker.confirmAll();

        waybill.operations().replay(Replay.from("r", 1));
        assertThat(sentAtRest()).containsExactly("e1", "e3", "e1", "e3");
        assertThat(fate(waybill, "bad", "r").state()).isEqualTo(State.SKIPPED);

        broker.received.clear();
        waybill.operations().replay(Replay.from("r", 2).rebuild());
        assertThat(sentAtRest()).containsExactly("bad", "e3");
        assertThat(fate(waybill, "bad", "r").state()).isEqualTo(State.APPLIED);
    }

    @Test
    void anAddedTypeIsSentFromTheBeginningAndWaitsForANodeThatKnowsIt() {
        Waybill old = start(relay());
        publish(old, NewEvent.json("other", "{}").withId("early"), event("e"));
        assertThat(sentAtRest()).containsExactly("e");
        assertThat(fate(old, "early", "r").state()).isEqualTo(State.NOT_WANTED);

        backlog(relay().types("other"), List.of(NewEvent.json("other", "{}").withId("late")));
        // A node is not woken for a type that it does not know, and finds it in its next poll.
        Wait.untilAsserted(() -> {
            engine.sql.askForSurvey(db);
            assertThat(pending()).containsExactly("early due 0", "late due 0");
        });
        assertThat(fate(old, "early", "r").state()).isEqualTo(State.QUEUED);
        start(relay().types("other"));

        assertThat(sentAtRest()).containsExactlyInAnyOrder("e", "early", "late");
        assertThat(fate(old, "early", "r").state()).isEqualTo(State.APPLIED);
    }

    @Test
    void aTraceDoesNotCallSentWhatCameBeforeTheRelay() {
        Waybill waybill =
                start(node().logRetention(Duration.ZERO).listener(failingWhile(new AtomicBoolean(true), "l")));
        publish(waybill, event("bad"), event("pruned"));
        awaitRest();
        waybill.operations().prune();

        start(relay(), Relay.named("late").types(TYPE).to(broker).startFrom(StartFrom.now()));

        assertThat(sentAtRest()).isEmpty();
        assertThat(fate(waybill, "bad", "r").state()).isEqualTo(State.NOT_WANTED);
        assertThat(fate(waybill, "bad", "late").state()).isEqualTo(State.NOT_WANTED);
    }

    @Test
    void eventsFromOutsideAreLeftOutUnlessAskedFor() {
        MemoryBroker onward = new MemoryBroker();
        Queue<String> hooked = new ConcurrentLinkedQueue<>();
        Waybill waybill = start(node().inbox(Inbox.named("in"))
                .relay(relay())
                .relay(Relay.named("onward").types(TYPE).to(onward).includeIncoming())
                .listener(ExternalListener.named("hook")
                        .on(TYPE, byte[].class, event -> hooked.add(event.id()))
                        .withoutIncoming()));
        waybill.operations().pauseAll();
        waybill.intake("in").accept(Messages.versioned("theirs", "k", 7));
        publish(waybill, event("ours", "k"));

        assertThat(waybill.operations().status().subscriptions())
                .extracting(each -> each.name() + " " + each.kind() + " " + each.backlog())
                .containsExactly("hook EXTERNAL 1", "onward RELAY 2", "r RELAY 1");
        assertThat(fate(waybill, "theirs", "r").state()).isEqualTo(State.NOT_WANTED);
        Wait.untilAsserted(
                () -> assertThat(waybill.operations().queued("r", 0, 10).events())
                        .extracting(EventSummary::id)
                        .containsExactly("ours"));
        waybill.operations().resumeAll();

        assertThat(sentAtRest()).containsExactly("ours");
        assertThat(hooked).containsExactly("ours");
        assertThat(onward.ids()).containsExactly("theirs", "ours");
        assertThat(onward.received.remove().senderVersion()).hasValue(7);
        assertThat(fate(waybill, "theirs", "r").state()).isEqualTo(State.NOT_WANTED);
        assertThat(fate(waybill, "theirs", "onward").state()).isEqualTo(State.APPLIED);
    }

    @Test
    void eventsFromOutsideAreNotBroughtInByAnAddedType() {
        Waybill waybill = start(node().inbox(Inbox.named("in"))
                .relay(Relay.named("r").types("other").to(broker)));
        waybill.intake("in").accept(Messages.of("theirs"));
        awaitRest();

        // Neither has any history to decide about.
        start(
                relay().types("other"),
                ExternalListener.named("hook")
                        .on(TYPE, byte[].class, event -> {})
                        .withoutIncoming());

        assertThat(sentAtRest()).isEmpty();
    }

    @Test
    void whatCannotChangeIsRefused() {
        Waybill waybill = start(relay());

        assertThat(status(waybill).kind()).isEqualTo(Status.Kind.RELAY);
        assertThatThrownBy(() -> waybill.operations().doubt("r")).hasMessageContaining("is a relay");
        assertThatThrownBy(() -> start(applying("r")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("stored as relay");
        assertThatThrownBy(() -> start(relay().includeIncoming()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("leaving out events that came in");
    }
}
