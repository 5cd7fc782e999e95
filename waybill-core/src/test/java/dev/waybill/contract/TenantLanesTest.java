package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.StartFrom;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A tenant gets lanes of its own for a backlog, a pause or a replay. The sleeps are the listeners' slow work. */
@Tag("slow")
@Tag("policy")
class TenantLanesTest extends TenantContract {

    @ParameterizedTest
    @EnumSource
    void aBacklogIsNoOtherTenantsQueue(Kind kind) {
        AtomicBoolean slow = new AtomicBoolean(true);
        Subscriber<?> subscription = subscription(kind, event -> {
            if (slow.get() && "big".equals(event.tenant())) {
                Thread.sleep(kind == Kind.EXTERNAL ? 80 : 20);
            }
        });
        backlog(
                subscription,
                Stream.concat(eventsOf("big", 1000, 500).stream(), eventsOf("small", 8, 4).stream())
                        .toList());
        start(subscription);

        awaitGiven("small", 8);
        assertThat(givenOf("big")).isLessThan(500);
        assertThat(tenantsWithLanes()).contains("big");
        slow.set(false);
        awaitGiven("big", 1000);
        awaitOnlySharedLanes();
        assertOnceInOrder();
    }

    /** Such a listener may finish all that it has taken in before it counts as behind. */
    @Test
    void aQuickExternalListenerSetsALargeBacklogApartAtOnce() {
        ExternalListener quick = ((ExternalListener) subscription(Kind.EXTERNAL, event -> {})).concurrency(1);
        backlog(
                quick,
                Stream.concat(eventsOf("big", 600, 600).stream(), eventsOf("small", 1, 1).stream())
                        .toList());
        start(quick);

        awaitGiven("small", 1);
        assertThat(givenNames().indexOf("small/e0")).isLessThan(4);
    }

    @ParameterizedTest
    @EnumSource(names = {"TRANSACTIONAL", "EXTERNAL", "RELAY"})
    void aPausedTenantWaitsWhileTheOthersGoOn(Kind kind) {
        Waybill waybill = start(subscription(kind, event -> {}));
        Operations ofA = waybill.operations().forTenant("a");
        ofA.pause("s");
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("a", 20, 8)));
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("b", 20, 8)));
        awaitGiven("b", 20);

        Wait.untilAsserted(() -> assertThat(waybill.operations().status().subscriptions())
                .singleElement()
                .returns(20L, Status.Subscription::backlog)
                .returns(false, Status.Subscription::paused)
                .satisfies(status -> assertThat(status.pausedTenants()).containsExactly("a")));
        assertThat(ofA.status().subscriptions().get(0).paused()).isTrue();
        assertThat(ofA.trace("e0").events().get(0).fates().get(0).state()).isEqualTo(Trace.State.QUEUED);
        assertThat(givenOf("a")).isZero();

        ofA.resume("s");
        awaitGiven("a", 20);
        awaitOnlySharedLanes();
        assertOnceInOrder();
    }

    @Test
    void aSubscriptionThatNoNodeServesKeepsNoLanesOfTenantsThatWereResumed() {
        Waybill waybill = start(node().listener(applying("s")).publishOnly());
        waybill.operations().forTenant("a").pauseAll();
        assertThat(tenantsWithLanes()).containsExactly("a");

        waybill.operations().removeTenant("a", "left");
        assertThat(tenantsWithLanes()).isEmpty();
    }

    @Test
    void aTenantsLaneMergesIntoASharedOneThatHasSplitSince() {
        Waybill waybill = start(((Listener) subscription(Kind.TRANSACTIONAL, event -> {})).lanes(1));
        waybill.operations().forTenant("a").pause("s");
        waybill.operations().addLanes("s", 2);
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("a", 30, 10)));
        waybill.operations().forTenant("a").resume("s");

        awaitOnlySharedLanes();
        publish(waybill, event("last", "k0").withTenant("a"));
        awaitGiven("a", 31);
        assertOnceInOrder();
    }

    @ParameterizedTest
    @EnumSource(names = {"TRANSACTIONAL", "EXTERNAL", "RELAY"})
    void aRebuildForOneTenantRepeatsNothingOfAnothers(Kind kind) {
        Waybill waybill = start(subscription(kind, event -> {}));
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("a", 10, 3)));
        waybill.inTransaction(tx -> tx.publishAll(eventsOf("b", 10, 3)));
        awaitRest();
        given.clear();

        Operations ofA = waybill.operations().forTenant("a");
        ofA.pause("s");
        ofA.replay(Replay.from("s", 1).rebuild());
        ofA.resume("s");
        awaitRest();
        assertThat(given).hasSize(10).allMatch(event -> "a".equals(event.tenant()));
        assertOnceInOrder();

        if (kind != Kind.RELAY) {
            waybill.operations().replay(Replay.from("s", 1));
            awaitRest();
            assertThat(given).as("the other tenant's claims are still there").hasSize(10);
        }
    }

    @Test
    void aReplayForOneTenantCannotMakeASubscriptionWantOlderEvents() {
        try (Waybill before = node().start()) {
            publish(before, event("old").withTenant("a"));
        }
        Waybill waybill = start(applying("s").startFrom(StartFrom.now()));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.operations().forTenant("a").replay(Replay.from("s", 1)))
                .withMessageContaining("for all tenants");
    }
}
