package dev.waybill.schema;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;

/** A program that uses Waybill, in types that do not belong to either version of it. See {@link Release}. */
public interface Application extends AutoCloseable {

    /** What outlasts a node: the database, the keys and the other services. */
    final class World {
        public final String keyring;

        /** The id and idempotency key of each external call. */
        public final List<String> calls = new CopyOnWriteArrayList<>();

        public final List<String> relayed = new CopyOnWriteArrayList<>();

        /** Until this opens, the ledger fails on the ids "bad..." and "flaky", and the call for "leased" hangs. */
        public final CountDownLatch mended = new CountDownLatch(1);

        World(String keyring) {
            this.keyring = keyring;
        }
    }

    void start(DataSource pool, World world, boolean delivers);

    /** Publishes an invoice for each id, in one transaction. */
    void publish(String key, String... ids);

    void scheduleForTomorrow(String key, String id);

    /** Gives the inbox a message, and returns the outcome. */
    String receive(Map<String, String> attributes, String body);

    /** Each subscription's name, with the event's state and attempts there. */
    Map<String, String> fates(String id);

    /** Each subscription's name, with its lanes and counts. */
    Map<String, String> status();

    List<String> problems();

    void skip(String id);

    void pause(String subscription);

    void resume(String subscription);

    void addLanes(String subscription, int total);

    @Override
    void close();
}
