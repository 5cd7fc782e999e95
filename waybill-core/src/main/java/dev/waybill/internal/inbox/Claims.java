package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.Fingerprint;
import dev.waybill.internal.store.IntakeStore;
import dev.waybill.internal.store.IntakeStore.Bounds;
import dev.waybill.internal.store.IntakeStore.Claim;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.IntakeStore.Scope;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.QueueStore.Label;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One transaction's claims. All are taken first, in sorted order, so that consumers with overlapping messages wait for
 * each other and do not deadlock. Those of messages that are then set aside are given back.
 */
final class Claims {

    static final String KNOWN_ID = "Its id came before with another type or key. Take it in if it is another event,"
            + " which then gets an id of its own. Discard it if it is a repeat.";

    private static final int MAX_ID_BYTES = 255;

    /** What the claims say of a message. */
    enum Verdict {
        NEW,
        REPEAT,
        /** Another event has its id. */
        KNOWN_ID,
        /** It has no claim, but may have had one. */
        TOO_OLD
    }

    private final IntakeStore store;
    private final Connection connection;
    private final Instant oldest;
    private final Map<Identity, Candidate> taken =
            new TreeMap<>(Comparator.comparing(Identity::source).thenComparing(Identity::id));
    private final Map<Identity, Candidate> kept = new HashMap<>();
    private final Map<Identity, byte[]> fingerprints = new HashMap<>();
    private Map<Scope, Bounds> pruned = Map.of();

    /** Messages from before the given time are new only if that can be proved. */
    Claims(IntakeStore store, Connection connection, Instant oldest) {
        this.store = store;
        this.connection = connection;
        this.oldest = oldest;
    }

    static String tooOld(Candidate candidate) {
        return "Its time, " + candidate.event().time() + ", is older than the claim window, so it may be a repeat that"
                + " is no longer recognised. Take it in if it was never applied, and else discard it.";
    }

    /** The id under which an event is taken in whose own id is another's. It is stored, so it never changes. */
    static String ownId(String id, byte[] fingerprint) {
        String suffix = "~" + HexFormat.of().formatHex(fingerprint, 0, 8);
        byte[] bytes = id.getBytes(UTF_8);
        return (bytes.length + suffix.length() > MAX_ID_BYTES ? UUID.nameUUIDFromBytes(bytes) : id) + suffix;
    }

    /** Call it once. Pruning's record is read last, since a claim has waited for whoever was pruning its predecessor. */
    void take(List<Candidate> candidates) throws SQLException {
        candidates.forEach(each -> taken.putIfAbsent(each.identity(), each));
        taken.keySet().retainAll(claim(List.copyOf(taken.values())));
        Set<Identity> met = new HashSet<>();
        List<Label> doubtful = new ArrayList<>();
        for (Candidate each : candidates) {
            if (!met.add(each.identity()) || !taken.containsKey(each.identity()) || isOld(each)) {
                doubtful.add(each.label());
            }
        }
        lookUp(doubtful);
        List<Scope> scopes = candidates.stream()
                .filter(this::isOld)
                .flatMap(Claims::scopes)
                .distinct()
                .toList();
        pruned = scopes.isEmpty() ? Map.of() : store.pruned(connection, scopes);
    }

    /** Reads what {@link #isRepeat} needs for messages that this transaction does not claim. */
    void lookUp(List<Label> labels) throws SQLException {
        List<Identity> others = labels.stream()
                .flatMap(label -> identities(label).stream())
                .filter(identity -> !taken.containsKey(identity))
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            fingerprints.putAll(store.fingerprints(connection, others));
        }
    }

    boolean isRepeat(Label label) {
        return identities(label).stream()
                .map(fingerprints::get)
                .anyMatch(found -> found != null && (found.length == 0 || Arrays.equals(found, fingerprint(label))));
    }

    Verdict judge(Candidate candidate) {
        if (isRepeat(candidate.label())) {
            return Verdict.REPEAT;
        }
        if (fingerprints.containsKey(candidate.identity())) {
            return Verdict.KNOWN_ID;
        }
        if (!taken.containsKey(candidate.identity())) {
            // Its claim was there, and has been pruned since.
            return Verdict.REPEAT;
        }
        return isOld(candidate) && mayBePruned(candidate) ? Verdict.TOO_OLD : Verdict.NEW;
    }

    void keep(Candidate candidate) {
        kept.put(candidate.identity(), candidate);
        fingerprints.put(candidate.identity(), fingerprint(candidate.label()));
    }

    /** Leaves exactly the claims that are kept. One was taken for the first message with its id, which may be another. */
    void settle() throws SQLException {
        List<Identity> unused = taken.keySet().stream()
                .filter(identity -> !Objects.equals(taken.get(identity), kept.get(identity)))
                .toList();
        if (!unused.isEmpty()) {
            store.giveBack(connection, unused);
            claim(unused.stream().filter(kept::containsKey).map(kept::get).toList());
        }
    }

    private Set<Identity> claim(List<Candidate> candidates) throws SQLException {
        List<Claim> claims = candidates.stream()
                .map(each -> new Claim(
                        each.identity(),
                        fingerprint(each.label()),
                        each.senderKey(),
                        each.event().senderVersion(),
                        each.latestTime()))
                .toList();
        return claims.isEmpty() ? Set.of() : store.claim(connection, claims);
    }

    private boolean isOld(Candidate candidate) {
        Instant time = candidate.event().time();
        return time != null && time.isBefore(oldest);
    }

    /** A repeat has the time and the version that it had before, so either one beyond the bounds proves it new. */
    private boolean mayBePruned(Candidate candidate) {
        OutgoingEvent event = candidate.event();
        Instant time = Objects.requireNonNull(event.time());
        long version = Objects.requireNonNullElse(event.senderVersion(), Long.MIN_VALUE);
        return scopes(candidate)
                .map(pruned::get)
                .anyMatch(bounds -> bounds != null && !time.isAfter(bounds.time()) && version <= bounds.version());
    }

    private static Stream<Scope> scopes(Candidate candidate) {
        String source = candidate.label().source();
        return Stream.of(new Scope(source, candidate.senderKey()), Scope.everyKeyOf(source), Scope.EVERY_SOURCE);
    }

    /** Under which it may have been stored. */
    private static List<Identity> identities(Label label) {
        Identity given = label.identity();
        return given == null || label.type() == null
                ? List.of()
                : List.of(given, new Identity(given.source(), ownId(given.id(), fingerprint(label))));
    }

    static byte[] fingerprint(Label label) {
        return Fingerprint.of(Objects.requireNonNull(label.type()), label.key());
    }
}
