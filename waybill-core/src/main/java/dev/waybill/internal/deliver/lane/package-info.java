/**
 * Running transactional listeners and relays, lane by lane.
 *
 * <p>The scheduler gives a lane a <em>turn</em> on a worker thread. The turn reads a <em>page</em> of the lane's work
 * without any lock, and goes through it in <em>steps</em> of one transaction each. A step locks the lane only if its
 * stamp is still the page's, and raises the stamp when it commits; the turn counts along. So any number of nodes may
 * read a lane, and whichever loses a step drops its page and comes back later.
 *
 * <p>A failed step is rolled back, which gives up the lock. Its failure is then recorded in transactions of its own,
 * and the lane remembers the <em>verdict</em> until that has worked.
 *
 * <p>A relay's turn is one step, which records its failures along with its progress.
 */
@NullMarked
package dev.waybill.internal.deliver.lane;

import org.jspecify.annotations.NullMarked;
