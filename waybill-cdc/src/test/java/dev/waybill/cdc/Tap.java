package dev.waybill.cdc;

import dev.waybill.spi.ChangeFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** A real feed, with a record of what it told its node. */
final class Tap implements ChangeFeed {

    final Reports reports = new Reports();
    final AtomicInteger attempts = new AtomicInteger();
    private final ChangeFeed feed;
    private boolean passesLive = true;

    Tap(ChangeFeed feed) {
        this.feed = feed;
    }

    /** A node looks around for a while when its feed goes live, and would find events that the feed never reported. */
    Tap commitsOnly() {
        passesLive = false;
        return this;
    }

    @Override
    public Follower follower(Tables tables) {
        attempts.incrementAndGet();
        Follower follower = feed.follower(tables);
        return new Follower() {
            @Override
            public void follow(Signals node) throws SQLException, IOException {
                follower.follow(new Both(node));
            }

            @Override
            public void close() {
                follower.close();
            }
        };
    }

    private final class Both implements Signals {
        private final Signals node;

        Both(Signals node) {
            this.node = node;
        }

        @Override
        public void live() {
            if (passesLive) {
                node.live();
            }
            reports.live();
        }

        @Override
        public void published() {
            node.published();
            reports.published();
        }

        @Override
        public void published(long transaction) {
            node.published(transaction);
            reports.published(transaction);
        }

        @Override
        public void changed() {
            node.changed();
            reports.changed();
        }

        @Override
        public void warn(String text) {
            node.warn(text);
        }
    }
}
