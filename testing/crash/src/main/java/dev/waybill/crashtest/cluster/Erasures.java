package dev.waybill.crashtest.cluster;

import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.SealException;
import dev.waybill.Waybill;
import dev.waybill.crashtest.check.Privacy;
import dev.waybill.crashtest.workload.Amounts;
import dev.waybill.crashtest.workload.Archive;
import dev.waybill.crashtest.workload.Copy;
import dev.waybill.crashtest.workload.Readings;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** Erases people in the shop's database, and notes when. */
public final class Erasures {

    /** Each spends most of its time waiting for the nodes' caches. */
    static final int AT_ONCE = 4;

    private static final int RECENT_BYTES = 64 * 1024;

    private final Cluster cluster;
    private final Archive archive;
    private final Keyring keyring;
    private final DataSource pool;
    private final PersonalData data;
    private final Map<Object, Privacy.Erasure> calls = new ConcurrentHashMap<>();

    public Erasures(Cluster cluster) {
        this.cluster = cluster;
        this.archive = new Archive(cluster.folder());
        this.keyring = Keyring.fromFile(Amounts.keyringIn(cluster.folder()));
        this.pool = cluster.databases().get(0).pool(2 * AT_ONCE);
        this.data = PersonalData.open(pool).as("crashtest");
    }

    /** Opens every copy once more, while the database is calm, and returns all that was noted. */
    public Privacy finish() throws IOException {
        Readings readings = new Readings(cluster.folder(), "harness");
        try (Waybill node = Waybill.builder(pool)
                .schemas(Schemas.builder().keyring(keyring).build())
                .publishOnly()
                .start()) {
            for (Copy copy : archive.latest(Long.MAX_VALUE)) {
                try {
                    copy.open(node.subjectKeys(), readings);
                } catch (SealException e) {
                    cluster.diary().note("The copy of " + copy.event() + " did not open: " + e.getMessage());
                    copy.noteRefusal(readings);
                }
            }
        }
        return new Privacy(
                Privacy.readingsIn(Readings.fileIn(cluster.folder())),
                List.copyOf(calls.values()),
                cluster.lossyTimes());
    }

    /** Whether there is somebody to erase, and no erasure has destroyed a key yet. */
    boolean haveShownNothing() throws IOException {
        return calls.values().stream().noneMatch(Privacy.Erasure::destroyed)
                && !archive.latest(RECENT_BYTES).isEmpty();
    }

    /** Picks somebody from a recent event, whose copies every node then watches. */
    void eraseSomebody(Random random) throws IOException {
        List<Copy> recent = archive.latest(RECENT_BYTES);
        if (recent.isEmpty()) {
            return;
        }
        Copy chosen = recent.get(random.nextInt(recent.size()));
        recent.stream()
                .filter(copy -> copy.event().equals(chosen.event()))
                .distinct()
                .forEach(copy -> cluster.nodes().forEach(node -> node.life().tell("watch " + copy)));
        Undelivered undelivered = random.nextBoolean() ? Undelivered.ERASE : Undelivered.LEAVE;
        String how = undelivered == Undelivered.ERASE ? "forcedErasures" : "gentleErasures";
        Object call = new Object();
        long from = SharedClock.nanos();
        calls.put(call, new Privacy.Erasure(chosen.subject(), new Privacy.Span(from, Long.MAX_VALUE), false));
        boolean destroyed = false;
        try {
            Person person = Person.withSubject(chosen.id(), keyring).inTenant(chosen.tenant());
            destroyed = data.erase(person, undelivered, "A planned erasure.").keysDestroyed();
        } finally {
            Privacy.Span span = new Privacy.Span(from, SharedClock.nanos());
            calls.put(call, new Privacy.Erasure(chosen.subject(), span, destroyed));
            cluster.diary().note("Ended, with " + undelivered + ": " + calls.get(call));
        }
        cluster.activity().add(destroyed ? how : "erasuresThatLeftKeys", 1);
    }
}
