package dev.waybill.cdc;

import dev.waybill.spi.ChangeFeed;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps what a follower reports. */
class Reports implements ChangeFeed.Signals {

    final List<String> commits = new CopyOnWriteArrayList<>();
    final AtomicInteger lives = new AtomicInteger();

    @Override
    public void live() {
        lives.incrementAndGet();
    }

    @Override
    public void published() {
        commits.add("published");
    }

    @Override
    public void published(long transaction) {
        commits.add("published " + transaction);
    }

    @Override
    public void changed() {
        commits.add("changed");
    }

    @Override
    public void warn(String text) {}

    void awaitLive(int times) {
        Wait.until(() -> lives.get() >= times);
    }
}
