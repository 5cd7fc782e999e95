/**
 * A node under test, which works only when it is told to, and on the caller's thread.
 *
 * <p>Turns, calls and verdicts are the real ones. What is left out decides only <em>when</em> they run: the scheduler,
 * the dispatchers and the sequencer loop, and with them timeouts, rate limits and pauses after an outage.
 *
 * <p>No clock can be moved, since only the database's counts. Time is skipped by making what waits due sooner. While a
 * delivery lasts, retries are <em>held</em> far in the future, so that which of them run does not depend on how fast
 * the machine is.
 */
@NullMarked
package dev.waybill.internal.manual;

import org.jspecify.annotations.NullMarked;
