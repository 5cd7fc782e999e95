package dev.waybill.crashtest.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Holds the consumers' records against the publishers'. */
public final class Checker {

    /** The other leg of each entry goes to an account that begins with this. */
    private static final String CLEARING = "clearing";

    private record Of(String consumer, String name) {}

    private final Records records;
    private final Findings findings = new Findings();
    private final Map<String, Integer> commitOrder = new HashMap<>();
    private final Map<Of, Records.Effect> firstByEvent = new HashMap<>();
    private final Map<Of, Integer> latestByKey = new HashMap<>();

    private Checker(Records records) {
        this.records = records;
    }

    public static Findings check(Records records) {
        Checker checker = new Checker(records);
        for (int place = 0; place < records.published().size(); place++) {
            checker.commitOrder.put(records.published().get(place).id(), place);
        }
        records.applied().forEach(effect -> checker.arrived(effect, false));
        records.calls().forEach(effect -> checker.arrived(effect, true));
        checker.findLost();
        checker.auditBooks();
        return checker.findings;
    }

    private void arrived(Records.Effect effect, boolean mayRepeat) {
        Integer place = commitOrder.get(effect.id());
        if (place == null || !matches(effect, records.published().get(place))) {
            findings.add(Violation.PHANTOM, effect.toString());
            return;
        }
        Records.Effect first = firstByEvent.putIfAbsent(new Of(effect.consumer(), effect.id()), effect);
        if (first == null) {
            findings.addDelivery(effect.consumer());
            int latest = latestByKey.merge(new Of(effect.consumer(), effect.key()), place, Math::max);
            if (latest > place) {
                findings.add(
                        Violation.OUT_OF_ORDER,
                        effect + " after " + records.published().get(latest));
            }
        } else if (mayRepeat && first.token().equals(effect.token())) {
            findings.addRepeatedCall();
        } else {
            findings.add(Violation.DUPLICATED, effect + " repeats " + first);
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

    private void auditBooks() {
        Set<String> bookkeepers = new HashSet<>(records.balances().keySet());
        records.applied().forEach(effect -> bookkeepers.add(effect.consumer()));
        Map<Of, Long> differences = new HashMap<>();
        for (Records.Published event : records.published()) {
            for (String consumer : event.owedTo()) {
                if (bookkeepers.contains(consumer)) {
                    differences.merge(new Of(consumer, event.key()), -event.amount(), Long::sum);
                    differences.merge(new Of(consumer, CLEARING), event.amount(), Long::sum);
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
}
