package dev.waybill.crashtest.workload;

import java.util.List;
import java.util.Random;

/** The accounts, by number. They are dealt out to the tenants in turn, so every tenant uses the same keys. */
record Accounts(List<String> tenants) {

    private static final int OWN = 200;
    private static final int HOT = 6;

    record Account(String tenant, String key) {

        private boolean isCalled(String name) {
            return name.equals(Tenants.qualify(tenant, key));
        }
    }

    static Accounts of(NodeSettings settings) {
        return new Accounts(settings.tenants() ? Tenants.ALL : List.of(""));
    }

    /** One that only this node uses. */
    Account own(String node, Random random) {
        return numbered(node, random.nextInt(OWN));
    }

    Account hot(Random random) {
        return numbered("hot", random.nextInt(HOT));
    }

    /** Whether the account is the hot one or the ordinary one that this number picks. */
    boolean isPicked(String account, long number) {
        return numbered("hot", number % HOT).isCalled(account)
                || numbered("shop0", number % OWN).isCalled(account);
    }

    private Account numbered(String prefix, long number) {
        return new Account(tenants.get((int) (number % tenants.size())), prefix + "-" + number / tenants.size());
    }
}
