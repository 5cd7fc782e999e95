package dev.waybill.internal.deliver.endpoints;

import java.util.HashMap;
import java.util.Map;

/**
 * How much one relay's calls may hold on a node, in all of its databases. A call that hangs keeps its part until its timeout. So
 * one tenant may fill only an eighth, failing endpoints half, and the others a quarter before each gets one call at a time.
 */
public final class Capacity {

    private static final long BYTES = 32 << 20;

    /** What a call with a small payload counts as, which allows 2,048 of them. */
    private static final int LEAST_BYTES = 16 << 10;

    private final Map<String, Long> usedByTenant = new HashMap<>();
    private long used;
    private long usedByFailing;

    synchronized boolean hasRoom(boolean failing) {
        return used < BYTES && (!failing || usedByFailing < BYTES / 2);
    }

    /** Endpoints without a tenant may be anyone's. */
    synchronized boolean hasRoomFor(String tenant, boolean failing) {
        return hasRoom(failing) && (tenant.isEmpty() || usedByTenant.getOrDefault(tenant, 0L) < BYTES / 8);
    }

    synchronized boolean hasRoomForSecondCalls() {
        return used - usedByFailing < BYTES / 4;
    }

    synchronized void take(Call call) {
        count(call, 1);
    }

    synchronized void giveBack(Call call) {
        count(call, -1);
    }

    private void count(Call call, int sign) {
        long bytes = (long) sign * Math.max(LEAST_BYTES, call.delivery().bytes());
        used += bytes;
        usedByFailing += call.failing() ? bytes : 0;
        String tenant = call.endpoint().tenant();
        usedByTenant.merge(tenant, bytes, Long::sum);
        usedByTenant.remove(tenant, 0L);
    }
}
