/**
 * Recurring events. A schedule's row holds the definition in force and the time of the next occurrence. One transaction locks the
 * row, publishes what is due and moves that time, so a crash or a failover loses both or neither.
 *
 * <p>During a deploy the nodes may disagree on the definition. A node puts its own in force when it starts, and again whenever
 * no node that agrees with the row has been seen for a while. Until then it leaves the row alone. So the latest start wins at once, and
 * the nodes that remain win in the end. Each change is safe, however many there are.
 */
@NullMarked
package dev.waybill.internal.recurring;

import org.jspecify.annotations.NullMarked;
