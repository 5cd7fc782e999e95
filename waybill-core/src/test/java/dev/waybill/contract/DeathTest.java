package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Waybill;
import dev.waybill.contract.ChildNode.Behaviour;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes that die or freeze inside a listener. */
@Tag("slow")
@Tag("policy")
class DeathTest extends Contract {

    @Test
    void anotherNodeTakesOverFromOneThatIsKilled() throws IOException {
        backlog(applying("l").lanes(1), events(60, 10));
        ChildJvm child = child(Behaviour.WAIT_IN_E40, false);
        Wait.until(() -> child.output().contains(ChildNode.INSIDE));
        start(applying("l").lanes(1));

        child.kill();

        awaitCount("l", 60);
        awaitOnceInOrder("l", 60);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherNodeTakesOverFromOneThatFreezesAndTheSleeperChangesNothing(boolean grouped) throws IOException {
        backlog(applying("l").lanes(1), events(60, 10));
        ChildJvm child = child(Behaviour.WAIT_IN_E40, grouped);
        Wait.until(() -> child.output().contains(ChildNode.INSIDE));
        child.freeze();

        var survivor = start(applying("l").lanes(1));
        awaitOnceInOrder("l", 60);
        survivor.close();

        child.thaw();
        backlog(applying("l").lanes(1), List.of(event("for-the-sleeper", "k0")));
        awaitOnceInOrder("l", 61);
        assertThat(pending()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEventThatHaltsTheProcessEndsAsFailed(boolean grouped) throws IOException {
        backlog(applying("l").lanes(1), events(60, 10));

        restartUntilE40HasFailed(grouped, 11);

        awaitOnceInOrder("l", 58);
        assertThat(pending()).containsExactly("e40 failed 3", "e50 waiting 0");
        assertThat(db.rows("SELECT error FROM waybill_pending WHERE state = 'failed'")
                        .get(0))
                .contains("process died");
    }

    @Test
    void aQueueThatDrainsBesideItDoesNotHideAnEventThatHaltsTheProcess() throws IOException {
        Waybill node = start(failingWhile(new AtomicBoolean(true), "l").lanes(1));
        node.inTransaction(tx -> tx.publishAll(IntStream.range(0, 301)
                .mapToObj(i -> event(i == 0 ? "bad" : "q" + i, "queue"))
                .toList()));
        FailedEvent failed = awaitFailed(node, "l");
        Wait.until(() -> pending().size() == 301);
        node.close();
        Waybill operator = start(node().publishOnly());
        operator.operations().retry(failed);
        publish(operator, event("e40", "k0"));

        restartUntilE40HasFailed(false, 3);

        awaitOnceInOrder("l", 301);
    }

    private void restartUntilE40HasFailed(boolean grouped, int mostDeaths) throws IOException {
        int deaths = 0;
        while (!pending().contains("e40 failed 3")) {
            ChildJvm child = child(Behaviour.HALT_ON_E40, grouped);
            Wait.until(() -> !child.isAlive() || pending().contains("e40 failed 3"));
            if (!child.isAlive()) {
                assertThat(child.exitStatus()).isEqualTo(ChildNode.HALTED);
                assertThat(++deaths).isLessThanOrEqualTo(mostDeaths);
            }
        }
    }

    private ChildJvm child(Behaviour behaviour, boolean grouped) throws IOException {
        return closeLater(
                new ChildJvm(List.of(), ChildNode.class, db.url(), behaviour.name(), String.valueOf(grouped)));
    }
}
