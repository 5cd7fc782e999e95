package dev.waybill.crashtest.workload;

import dev.waybill.NewEvent;
import dev.waybill.crashtest.workload.Accounts.Account;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A shop node's three publishers. One writes most of the events, many to a transaction, on accounts of this node's own.
 * One writes a few at a time on hot accounts, for which all nodes contend. One ends each transaction with a single event.
 */
final class Publishers {

    static final String THREAD = "publisher";

    private static final Logger LOG = LoggerFactory.getLogger(Publishers.class);
    private static final int HOT_TURNSTILE = Tables.TURNSTILES - 1;
    private static final int PERIOD_MILLIS = 250;
    private static final int LARGEST_TRANSACTION = 500;
    private static final int LARGEST_BURST = 2000;

    private interface Attempt {
        void make() throws Exception;
    }

    private final Application application;
    private final NodeSettings settings;
    private final Mishaps mishaps;
    private final Random random;
    private final AtomicInteger poisons = new AtomicInteger();
    private final Accounts accounts;
    private volatile int perSecond;

    /** The bulk publisher's: what the tenant that publishes in bursts has saved up. */
    private final List<Entry> burst = new ArrayList<>();

    /** The last publisher's: an id that each tenant uses in turn, and the tenants that have yet to. */
    private String sharedId = "";

    private final List<String> yetToUseId = new ArrayList<>();

    Publishers(Application application, NodeSettings settings, Mishaps mishaps, long seed) {
        this.application = application;
        this.settings = settings;
        this.mishaps = mishaps;
        this.random = new Random(seed);
        this.accounts = Accounts.of(settings);
    }

    void start() {
        repeat("bulk", () -> attempt(bulk(), settings.slot()));
        repeat("hot", () -> attempt(hot(), HOT_TURNSTILE));
        repeat("last", this::publishLast);
    }

    void rate(int eventsPerSecond) {
        perSecond = eventsPerSecond;
    }

    void poison() {
        poisons.incrementAndGet();
    }

    private List<Entry> bulk() {
        int size = Math.min(LARGEST_TRANSACTION, 1 + perSecond * PERIOD_MILLIS / 1000);
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            Entry entry = entry(settings.mix().draw(random), accounts.own(settings.name(), random));
            (entry.tenant().equals(Tenants.BURSTY) ? burst : entries).add(entry);
        }
        if (!mishaps.isBetweenBursts() || entries.isEmpty() || burst.size() >= LARGEST_BURST) {
            entries.addAll(burst);
            burst.clear();
        }
        return entries;
    }

    private List<Entry> hot() {
        if (poisons.getAndUpdate(owed -> Math.max(0, owed - 1)) > 0) {
            return List.of(entry(Route.POISON, new Account("", Route.POISON_KEY)));
        }
        return Stream.generate(() -> entry(Route.HOT, accounts.hot(random)))
                .limit(1 + random.nextInt(3))
                .toList();
    }

    private Entry entry(Route route, Account account) {
        return new Entry(route, account.tenant(), account.key(), 1 + random.nextInt(100_000));
    }

    private void repeat(String name, Attempt attempt) {
        Thread thread = new Thread(
                () -> {
                    try {
                        while (true) {
                            long next = SharedClock.millis() + PERIOD_MILLIS / 2 + random.nextInt(PERIOD_MILLIS);
                            if (perSecond > 0) {
                                make(attempt);
                            }
                            Thread.sleep(Math.max(1, next - SharedClock.millis()));
                        }
                    } catch (InterruptedException stopped) {
                        Thread.currentThread().interrupt();
                    }
                },
                THREAD + "-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Whether a transaction committed, its rows tell. */
    private static void make(Attempt attempt) throws InterruptedException {
        try {
            attempt.make();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            LOG.info("A transaction did not commit, or may not have: {}", e.toString());
        }
    }

    private void attempt(List<Entry> entries, int turnstile) throws Exception {
        List<String> ids = new ArrayList<>();
        application.inTransaction((connection, outbox) -> ids.addAll(work(connection, outbox, entries, turnstile)));
        Acknowledgements.add(settings.folder(), ids);
    }

    /** The library may send such an event with the commit. Only this thread uses its key, so its row can go first. */
    private void publishLast() throws SQLException, IOException {
        if (yetToUseId.isEmpty()) {
            sharedId = UUID.randomUUID().toString();
            yetToUseId.addAll(accounts.tenants());
        }
        String id = sharedId;
        Account account = new Account(yetToUseId.remove(0), settings.name() + "-last");
        Entry entry = entry(random.nextBoolean() ? Route.HOT : settings.mix().draw(random), account);
        application.waybill().inTransaction(tx -> {
            int turnstile = HOT_TURNSTILE - 1 - settings.slot();
            Entry.record(tx.connection(), turnstile, List.of(entry), List.of(id), hasBilling());
            tx.publish(random.nextBoolean() ? entry.toEvent().withId(id) : entry.toEventKnownAs(id));
            if (mishaps.happens(30, "rollbacks")) {
                throw new IllegalStateException("A planned rollback.");
            }
        });
        Acknowledgements.add(settings.folder(), List.of(Tenants.qualify(entry.tenant(), id)));
    }

    private boolean hasBilling() {
        return !settings.broker().isEmpty();
    }

    /** The first event of each tenant gets the same id. */
    private static List<NewEvent> withSharedId(List<Entry> entries) {
        String id = UUID.randomUUID().toString();
        Set<String> used = new HashSet<>();
        List<NewEvent> events = new ArrayList<>();
        entries.forEach(
                entry -> events.add(used.add(entry.tenant()) ? entry.toEvent().withId(id) : entry.toEvent()));
        return events;
    }

    private List<String> work(Connection connection, Application.Outbox outbox, List<Entry> entries, int turnstile)
            throws SQLException, InterruptedException {
        List<NewEvent> events = entries.stream().map(Entry::toEvent).toList();
        List<String> ids = outbox.publish(settings.tenants() && random.nextBoolean() ? withSharedId(entries) : events);
        if (mishaps.happens(10, "savepointRollbacks")) {
            Savepoint savepoint = connection.setSavepoint();
            outbox.publish(events.subList(0, Math.min(3, events.size())));
            connection.rollback(savepoint);
        }
        if (mishaps.happens(60, "heldTransactions")) {
            Thread.sleep(100 + random.nextInt(1400));
        }
        List<String> names = Entry.record(connection, turnstile, entries, ids, hasBilling());
        if (mishaps.happens(30, "rollbacks")) {
            throw new IllegalStateException("A planned rollback.");
        }
        return names;
    }
}
