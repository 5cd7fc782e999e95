/**
 * Sending a lane's page to a broker, and judging the answers.
 *
 * <p>A page goes out in <em>waves</em> of one event per key, because brokers accept later messages after refusing an
 * earlier one. A relay writes no claims: an event that its cursor has passed, and that is not pending, was confirmed.
 */
@NullMarked
package dev.waybill.internal.deliver.relay;

import org.jspecify.annotations.NullMarked;
