package dev.waybill.internal.external;

import dev.waybill.internal.store.PresenceStore.Holder;
import dev.waybill.internal.store.PresenceStore.Sighting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides, from what one session sees, which holders of one listener's leases are dead. Times are nanoseconds. */
final class Absences {

    /** With the poll and the looks, it keeps a takeover within two seconds. */
    static final long LEAST_GRACE = Duration.ofMillis(750).toNanos();

    private static final int GRACES_PER_LEASE = 20;

    private final Holder self;
    private final boolean firstSession;
    private final long lease;
    private final long began;
    private final Set<Integer> seenAlive = new HashSet<>();
    private Map<Holder, Long> absentSince = Map.of();

    Absences(Holder self, boolean firstSession, Duration lease, long began) {
        this.self = self;
        this.firstSession = firstSession;
        this.lease = lease.toNanos();
        this.began = began;
    }

    List<Holder> dead(List<Sighting> sightings, long now) {
        Map<Holder, Long> absent = new HashMap<>();
        List<Holder> dead = new ArrayList<>();
        for (Sighting sighting : sightings) {
            Holder holder = sighting.holder();
            if (sighting.present()) {
                if (now - began < lease) {
                    seenAlive.add(holder.node());
                }
            } else if (holder.node() != self.node() && wentAlone(holder, now)) {
                long since = absentSince.getOrDefault(holder, now);
                absent.put(holder, since);
                if (now - since >= Math.max(LEAST_GRACE, lease / GRACES_PER_LEASE)) {
                    dead.add(holder);
                }
            }
        }
        absentSince = absent;
        return dead;
    }

    /**
     * A restart of the database, or of a proxy, ends every session, and pools take seconds to come back. The first node
     * back must not bury the others. So an absence counts only if this session has outlasted the holder's, or if this
     * node is new and the server has run on since the holder was there.
     */
    private boolean wentAlone(Holder holder, long now) {
        return now - began >= lease
                || seenAlive.contains(holder.node())
                || (firstSession && holder.serverRun() == self.serverRun());
    }
}
