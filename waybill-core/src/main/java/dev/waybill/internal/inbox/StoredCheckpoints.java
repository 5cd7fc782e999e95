package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.spi.Checkpoints;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;

/** One inbox's checkpoints, which are stored beside the guards' and inboxes' versions. */
record StoredCheckpoints(Inboxes inboxes, String inbox, Connections connections) implements Checkpoints {

    @Override
    public OptionalLong find(String name) {
        return inboxes.inTransaction(
                connections, (connection, oldest) -> store().checkpoint(connection, consumer(), key(name)));
    }

    /** In sorted order, so that two nodes wait for each other and do not deadlock. */
    @Override
    public void save(Map<String, Long> positions) {
        inboxes.inTransaction(connections, (connection, oldest) -> {
            for (Map.Entry<String, Long> each : new TreeMap<>(positions).entrySet()) {
                store().saveCheckpoint(connection, consumer(), key(each.getKey()), each.getValue());
            }
            return true;
        });
    }

    private InboxStore store() {
        return inboxes.context.store().inboxes();
    }

    /** Stored, so how it is made never changes. No guard's name has a tab. */
    private String consumer() {
        return "checkpoint\t" + inbox;
    }

    /** The digest fits a name of any length. */
    private static String key(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    }
}
