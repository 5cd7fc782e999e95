/**
 * Running transactional listeners and relays, lane by lane.
 *
 * <p>The {@code Scheduler} gives a lane a worker thread for one {@code LaneRun}. The run reads a page of the lane's work
 * without any lock, and goes through it in batches of one transaction each. A transaction locks the lane only if its
 * stamp is still the one that the run knows, and leaves a new one. So any number of nodes may read a lane, and
 * whichever loses it drops its page and comes back later.
 *
 * <p>A listener that fails is rolled back, which gives up the lock. Its failure is then recorded in transactions of its
 * own, and the {@code Lane} keeps the attempt open until that has worked. A relay records its failures along with its
 * progress.
 */
@NullMarked
package dev.waybill.internal.deliver.lane;

import org.jspecify.annotations.NullMarked;
