package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A node with a feed, on each database. */
@ParameterizedClass
@EnumSource(Engine.class)
@Tag("slow")
class FeedTest extends Rig {

    @Parameter
    Engine engine;

    @Override
    Engine engine() {
        return engine;
    }

    @Test
    void whatOtherProcessesDoArrivesWithoutPolling() {
        Tap feed = new Tap(cdc()).commitsOnly();
        start(node(pool()), feed);

        publish("1");
        awaitDelivered("1");

        // Neither node hears the other.
        Waybill other = start(bare(pool()).publishOnly());
        other.inTransaction(
                tx -> tx.publish(NewEvent.json("test.happened", "2").scheduledAfter(Duration.ofMillis(200))));
        awaitDelivered("1", "2");

        other.operations().pause("all");
        publish("3");
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 3);
        feed.reports.commits.clear();
        other.operations().resume("all");
        awaitDelivered("1", "2", "3");
        Wait.until(() -> feed.reports.commits.contains("changed"));
    }

    @Test
    void anIdleNodeHardlyPollsUntilItsStreamGoesSilent() throws Exception {
        TcpProxy proxy = proxy();
        Tap feed = new Tap(hasty(proxy.port()));
        CountedPool following = pool();
        CountedPool polling = pool();
        Waybill node = start(node(following).pollInterval(OFTEN), feed);
        start(bare(polling).pollInterval(OFTEN));

        // The other node is the clock.
        Wait.until(() -> {
            int before = following.looks();
            polling.awaitLooks(20);
            return following.looks() - before <= 1;
        });
        String pastNextSweep = engine == Engine.POSTGRESQL ? "now() + '35 s'" : "UTC_TIMESTAMP() + INTERVAL 35 SECOND";
        // A node is also quiet while its first poll with the feed is still under way.
        Wait.until(() ->
                db.number("SELECT count(*) FROM waybill_subscription WHERE attended_until > " + pastNextSweep) == 1);

        proxy.silence();
        awaitLog("The change feed is down, so Waybill polls");
        following.awaitLooks(30);
        publish("1");
        awaitDelivered("1");
        assertThat(node.health().problems()).isEmpty();

        int lives = feed.reports.lives.get();
        // This also ends the connections that the silence caught.
        proxy.refuse();
        proxy.restore();
        feed.reports.awaitLive(lives + 1);
    }

    @Test
    void aRetryThatAnotherNodeLeftIsTakenOver() {
        Retry soon = new Retry(100, Duration.ofMillis(200), Duration.ofMillis(200));
        Tap feed = new Tap(cdc());
        CountedPool survivorPool = pool();
        Waybill dying = start(bare(pool()).retry(soon).pollInterval(OFTEN).listener("all", "test.*", (event, tx) -> {
            throw new IllegalStateException("not here");
        }));
        start(
                bare(survivorPool)
                        .retry(soon)
                        .listener(Listener.named("all").on("test.*", byte[].class, (event, tx) -> {
                            if (!dying.health().problems().contains("This node is closed.")) {
                                throw new IllegalStateException("not yet");
                            }
                            delivered.add(new String(event.payload(), UTF_8));
                        })),
                feed.commitsOnly());

        publish("1");
        Wait.until(() -> feed.reports.commits.contains("changed"));
        dying.close();

        awaitDelivered("1");
    }
}
