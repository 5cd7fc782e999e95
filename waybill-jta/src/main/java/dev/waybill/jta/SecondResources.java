package dev.waybill.jta;

import dev.waybill.SetupException;
import jakarta.transaction.Transaction;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a commit in two phases of which one side cannot prepare. Narayana would commit the XA resources first, so a crash
 * in between would leave their work without the claim, and the next attempt would repeat it. JTA has no call that lists a
 * transaction's resources, so Narayana is asked.
 */
final class SecondResources {

    private static final Set<String> WITHOUT_XA =
            Set.of("org.jboss.tm.LastResource", "com.arjuna.ats.jta.resources.LastResourceCommitOptimisation");

    private SecondResources() {}

    static void requireXa(Transaction transaction) {
        Set<?> resources = resourcesOf(transaction);
        if (resources.size() > 1 && resources.stream().anyMatch(resource -> lacksXa(resource.getClass()))) {
            throw new SetupException("The transaction was rolled back, because it has " + resources.size()
                    + " resources and one is not XA, so a crash could commit part of it. Make them all XA, or use the"
                    + " other resource in an external listener or in a transaction of its own.");
        }
    }

    private static Set<?> resourcesOf(Transaction transaction) {
        try {
            return ((Map<?, ?>) transaction.getClass().getMethod("getResources").invoke(transaction)).keySet();
        } catch (ReflectiveOperationException e) {
            throw new SetupException("Waybill cannot list the resources in this version of Narayana.", e);
        }
    }

    private static boolean lacksXa(@Nullable Class<?> type) {
        return type != null
                && (WITHOUT_XA.contains(type.getName())
                        || lacksXa(type.getSuperclass())
                        || Arrays.stream(type.getInterfaces()).anyMatch(SecondResources::lacksXa));
    }
}
