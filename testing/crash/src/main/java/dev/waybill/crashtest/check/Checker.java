package dev.waybill.crashtest.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the consumers' records against the publishers'. */
public final class Checker {

    /** The other leg of each entry goes to an account that begins with this. */
    private static final String CLEARING = "clearing";

    private record Of(String consumer, String name) {}

    private final Records records;
    private final Findings findings = new Findings();
    private final Map<String, Integer> commitOrder = new HashMap<>();
    private final Map<String, Records.Published> lostInFailover = new HashMap<>();
    private final Map<Of, Records.Effect> firstByEvent = new HashMap<>();
    private final Map<Of, Records.Effect> firstByToken = new HashMap<>();
    private final Map<Of, Integer> latestByKey = new HashMap<>();

    /** Of all events, each as it stands in front of an id. */
    private final Set<String> tenants = new HashSet<>();

    private Checker(Records records) {
        this.records = records;
    }

    public static Findings check(Records records) {
        return check(records, new Privacy(List.of(), List.of(), List.of()));
    }

    public static Findings check(Records records, Privacy privacy) {
        Checker checker = new Checker(records);
        for (int place = 0; place < records.published().size(); place++) {
            checker.commitOrder.put(records.published().get(place).id(), place);
        }
        records.lostInFailover().forEach(event -> checker.lostInFailover.put(event.id(), event));
        Stream.concat(records.published().stream(), records.lostInFailover().stream())
                .forEach(event -> checker.tenants.add(tenantOf(event.id())));
        records.applied().forEach(effect -> checker.arrived(effect, false));
        records.calls().forEach(effect -> checker.arrived(effect, true));
        checker.findLost();
        checker.findVanished();
        checker.auditBooks();
        PrivacyChecker.check(privacy, checker.commitOrder.keySet(), checker.findings);
        return checker.findings;
    }

    private void arrived(Records.Effect effect, boolean call) {
        if (!hasEvent(effect, call)) {
            boolean anothers = tenants.stream().anyMatch(tenant -> hasEvent(under(tenant, effect), call));
            findings.add(anothers ? Violation.WRONG_TENANT : Violation.PHANTOM, effect.toString());
            return;
        }
        Integer place = commitOrder.get(effect.id());
        Records.Effect first = firstByEvent.putIfAbsent(new Of(effect.consumer(), effect.id()), effect);
        if (first == null && place == null) {
            findings.addExcused();
        } else if (first == null) {
            findings.addDelivery(effect.consumer());
            checkOrder(effect, Objects.requireNonNull(place));
            if (call) {
                checkToken(effect);
            }
        } else if (call && first.token().equals(effect.token())) {
            findings.addRepeatedCall();
        } else {
            findings.add(Violation.DUPLICATED, effect + " repeats " + first);
        }
    }

    private boolean hasEvent(Records.Effect effect, boolean call) {
        Integer place = commitOrder.get(effect.id());
        Records.Published event =
                place == null ? excuseFor(effect, call) : records.published().get(place);
        return event != null && matches(effect, event);
    }

    /** With its slash, or empty. */
    private static String tenantOf(String name) {
        return name.substring(0, name.indexOf('/') + 1);
    }

    private static Records.Effect under(String tenant, Records.Effect effect) {
        return new Records.Effect(
                effect.consumer(),
                tenant + effect.id().substring(tenantOf(effect.id()).length()),
                tenant + effect.key().substring(tenantOf(effect.key()).length()),
                effect.amount(),
                effect.at(),
                effect.token());
    }

    /** A failover takes back the effects in its own database along with their events. It cannot take back others. */
    private Records.@Nullable Published excuseFor(Records.Effect effect, boolean call) {
        return call || records.remote().contains(effect.consumer()) ? lostInFailover.get(effect.id()) : null;
    }

    private void checkOrder(Records.Effect effect, int place) {
        int latest = latestByKey.merge(new Of(effect.consumer(), effect.key()), place, Math::max);
        if (latest > place) {
            findings.add(
                    Violation.OUT_OF_ORDER,
                    effect + " after " + records.published().get(latest));
        }
    }

    /** The outside world would drop the second of two tenants' calls that had the same idempotency key. */
    private void checkToken(Records.Effect call) {
        Records.Effect other = firstByToken.putIfAbsent(new Of(call.consumer(), call.token()), call);
        if (other != null) {
            findings.add(Violation.LOST, call + " has the idempotency key of " + other);
        }
    }

    private static boolean matches(Records.Effect effect, Records.Published event) {
        return event.owedTo().contains(effect.consumer())
                && event.key().equals(effect.key())
                && event.amount() == effect.amount();
    }

    private void findLost() {
        for (Records.Published event : records.published()) {
            for (String consumer : event.owedTo()) {
                if (!firstByEvent.containsKey(new Of(consumer, event.id()))) {
                    findings.add(Violation.LOST, consumer + " never got " + event);
                }
            }
        }
    }

    private void findVanished() {
        for (String id : records.acknowledged()) {
            if (!commitOrder.containsKey(id) && !lostInFailover.containsKey(id)) {
                findings.add(Violation.VANISHED, id + " was acknowledged");
            }
        }
    }

    private void auditBooks() {
        Set<String> bookkeepers = new HashSet<>(records.balances().keySet());
        records.applied().forEach(effect -> bookkeepers.add(effect.consumer()));
        Map<Of, Long> differences = new HashMap<>();
        for (Records.Published event : records.published()) {
            for (String consumer : event.owedTo()) {
                if (bookkeepers.contains(consumer)) {
                    expect(differences, consumer, event);
                }
            }
        }
        for (Records.Published event : records.lostInFailover()) {
            for (String consumer : records.remote()) {
                if (firstByEvent.containsKey(new Of(consumer, event.id()))) {
                    expect(differences, consumer, event);
                }
            }
        }
        records.balances()
                .forEach((consumer, accounts) -> accounts.forEach((account, balance) -> differences.merge(
                        new Of(consumer, account.startsWith(CLEARING) ? CLEARING : account), balance, Long::sum)));
        differences.forEach((account, difference) -> {
            if (difference != 0) {
                findings.add(
                        Violation.UNBALANCED, account.consumer() + "'s " + account.name() + " is off by " + difference);
            }
        });
    }

    private static void expect(Map<Of, Long> differences, String consumer, Records.Published event) {
        differences.merge(new Of(consumer, event.key()), -event.amount(), Long::sum);
        differences.merge(new Of(consumer, CLEARING), event.amount(), Long::sum);
    }
}
