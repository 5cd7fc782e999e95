/**
 * Moving committed events from the outbox to the log, and deciding when to look for work.
 *
 * <p>An event goes through three classes. Its commit puts a task on the {@link SequencerQueue}. The {@link SequencerLoop}
 * takes the task and borrows a connection. The {@link Sequencer} moves a batch of events to the log, and wakes
 * the lanes that want them. A publish-only node has an {@link Announcer} in its place, which wakes the other nodes.
 *
 * <p>The rest only add tasks to the queue, for commits that were made elsewhere: {@link WakeUpListener} when another
 * node sends one of the {@link Messages}, {@link FeedListener} and {@link FeedWatch} when a change feed reports one, and
 * {@link Polling} when nobody would.
 */
@NullMarked
package dev.waybill.internal.sequence;

import org.jspecify.annotations.NullMarked;
