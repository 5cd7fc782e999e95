/** Start at {@link dev.waybill.kafka.Kafka}. */
@NullMarked
package dev.waybill.kafka;

import org.jspecify.annotations.NullMarked;
