package dev.waybill.internal.deliver.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.subscription.Limit;
import dev.waybill.testing.Wait;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AllowanceTest {

    private final Allowance allowance = new Allowance(Limit.NONE.withConcurrency(1));
    private final List<String> woken = new ArrayList<>();
    private final Runnable busy = dispatcher("busy");
    private final Runnable other = dispatcher("other");

    @BeforeEach
    void twoDatabases() {
        allowance.countDispatchers(2);
    }

    @Test
    void aCallThatEndsMakesRoomForTheDatabaseThatHasWaitedLongest() {
        assertThat(allowance.ask(busy)).isEqualTo(1);
        assertThat(allowance.confirm(busy, 1)).isTrue();
        allowance.began();
        allowance.giveBack(busy);
        assertThat(allowance.ask(other)).isZero();
        assertThat(allowance.ask(busy)).isZero();

        allowance.ended();
        assertThat(woken).containsExactly("other");
    }

    @Test
    void aDatabaseThatHangsLosesItsGrant() {
        assertThat(allowance.ask(busy)).isEqualTo(1);
        Wait.until(() -> allowance.ask(other) == 1);
        assertThat(allowance.confirm(other, 1)).isTrue();

        assertThat(allowance.confirm(busy, 1)).isFalse();
    }

    /** The sleep is how long its database takes. */
    @Test
    void aSlowDatabaseGetsItsCallBesideABusyOne() {
        Wait.until(() -> {
            allowance.ask(busy);
            Thread.sleep(300);
            allowance.ask(other);
            boolean confirmed = allowance.confirm(busy, 1);
            allowance.giveBack(other);
            allowance.giveBack(busy);
            return confirmed;
        });
    }

    private Runnable dispatcher(String name) {
        return () -> woken.add(name);
    }
}
