package dev.waybill.bench.relay;

import dev.waybill.cli.CommandFailure;
import dev.waybill.spi.ChangeFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A node whose feed fails goes on by polling. This keeps such a run from passing for a measure of the feed. */
final class WatchedFeed implements ChangeFeed {

    private final ChangeFeed feed;
    private final CountDownLatch live = new CountDownLatch(1);
    private final AtomicInteger reports = new AtomicInteger();
    private volatile boolean dropped;

    WatchedFeed(ChangeFeed feed) {
        this.feed = feed;
    }

    void awaitLive() throws InterruptedException {
        if (!live.await(1, TimeUnit.MINUTES)) {
            throw CommandFailure.failed("The change feed did not start within a minute.");
        }
    }

    /** Call it before the node closes. */
    void requireUnbroken() {
        if (dropped || reports.get() == 0) {
            throw CommandFailure.failed("The change feed dropped or reported nothing, so the run measured polling.");
        }
    }

    @Override
    public Follower follower(Tables tables) {
        Follower follower = feed.follower(tables);
        return new Follower() {
            @Override
            public void follow(Signals signals) throws SQLException, IOException {
                try {
                    follower.follow(new Watched(signals));
                } finally {
                    dropped = live.getCount() == 0;
                }
            }

            @Override
            public void close() {
                follower.close();
            }
        };
    }

    private final class Watched implements Signals {

        private final Signals node;

        Watched(Signals node) {
            this.node = node;
        }

        @Override
        public void live() {
            node.live();
            live.countDown();
        }

        @Override
        public void published() {
            reports.incrementAndGet();
            node.published();
        }

        @Override
        public void published(long transaction) {
            reports.incrementAndGet();
            node.published(transaction);
        }

        @Override
        public void changed() {
            node.changed();
        }

        @Override
        public void warn(String text) {
            node.warn(text);
        }
    }
}
