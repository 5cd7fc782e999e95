package dev.waybill.internal.sequence;

import dev.waybill.SetupException;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.store.TableNames;
import dev.waybill.spi.ChangeFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a change feed running, and passes on what it reports. Losing it costs only time. */
public final class FeedListener implements ChangeFeed.Signals {

    private static final Logger log = LoggerFactory.getLogger(FeedListener.class);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(15);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(1);
    private static final String OUTAGE = "outage";

    private final ChangeFeed feed;
    private final ChangeFeed.Tables tables;
    private final FeedWatch watch;
    private final Backoff retries = new Backoff(Duration.ofMillis(100), LONGEST_RETRY);
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread = Threads.factory("change-feed").newThread(this::run);
    private final Set<String> warnings = new HashSet<>();
    /** Why it has failed since it was last live. */
    private final Set<String> causes = new HashSet<>();

    private volatile ChangeFeed.@Nullable Follower follower;
    private @Nullable Long liveSince;

    public FeedListener(ChangeFeed feed, TableNames names, Polling polling) {
        this.feed = feed;
        this.tables = new ChangeFeed.Tables(Objects.requireNonNull(names.schema()), names.prefix());
        this.watch = polling.feed();
    }

    public void start() {
        thread.start();
    }

    public void stop() {
        stopping.countDown();
        Optional.ofNullable(follower).ifPresent(ChangeFeed.Follower::close);
        Threads.awaitEnd(thread, STOP_PATIENCE, () -> {});
    }

    @Override
    public void live() {
        liveSince = System.nanoTime();
        causes.clear();
        watch.live(true);
        log.info(
                "The change feed is live for {}.{}. Polling drops to a safety sweep.",
                tables.schema(),
                tables.outbox());
    }

    @Override
    public void published() {
        watch.published();
    }

    @Override
    public void published(long transaction) {
        watch.published(transaction);
    }

    @Override
    public void changed() {
        watch.changed();
    }

    @Override
    public void warn(String text) {
        if (warnings.add(text)) {
            log.warn("{}", text);
        }
    }

    private void run() {
        try {
            do {
                follow();
            } while (!stopping.await(retries.next().toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        try (ChangeFeed.Follower attempt = feed.follower(tables)) {
            follower = attempt;
            if (stopping.getCount() > 0) {
                attempt.follow(this);
            }
            ended(OUTAGE, "The stream ended.");
        } catch (SetupException e) {
            String remedy = String.valueOf(e.getMessage());
            ended(remedy, remedy);
        } catch (SQLException | IOException | RuntimeException | Error e) {
            ended(OUTAGE, ErrorText.brief(e));
        }
    }

    private void ended(String cause, String text) {
        if (stopping.getCount() == 0) {
            return;
        }
        if (liveSince != null) {
            watch.live(false);
            // A stream that breaks as soon as it starts must not be reopened ten times a second.
            if (System.nanoTime() - liveSince > LONGEST_RETRY.toNanos()) {
                retries.reset();
            }
            liveSince = null;
        }
        if (causes.add(cause)) {
            log.warn("The change feed is down, so Waybill polls, and keeps trying it. {}", text);
        } else {
            log.debug("The change feed is still down. {}", text);
        }
    }
}
