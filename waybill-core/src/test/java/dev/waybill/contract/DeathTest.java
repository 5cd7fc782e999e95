package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.contract.ChildNode.Behaviour;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes that die or freeze inside a listener. */
class DeathTest extends Contract {

    @BeforeEach
    void publishBacklog() {
        backlog(applying("l").lanes(1), events(60, 10));
    }

    @Test
    void anotherNodeTakesOverFromOneThatIsKilled() throws IOException {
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
        int deaths = 0;
        while (!pending().contains("e40 failed 3")) {
            ChildJvm child = child(Behaviour.HALT_ON_E40, grouped);
            Wait.until(() -> !child.isAlive() || pending().contains("e40 failed 3"));
            if (!child.isAlive()) {
                assertThat(child.exitStatus()).isEqualTo(ChildNode.HALTED);
                assertThat(++deaths).isLessThan(12);
            }
        }

        awaitOnceInOrder("l", 58);
        assertThat(pending()).containsExactly("e40 failed 3", "e50 waiting 0");
        assertThat(db.rows("SELECT error FROM waybill_pending WHERE state = 'failed'")
                        .get(0))
                .contains("process died");
    }

    private ChildJvm child(Behaviour behaviour, boolean grouped) throws IOException {
        return closeLater(
                new ChildJvm(List.of(), ChildNode.class, db.url(), behaviour.name(), String.valueOf(grouped)));
    }
}
