/** A relay to RabbitMQ and an inbox from it. Start at {@link dev.waybill.rabbitmq.RabbitMq}. */
@NullMarked
package dev.waybill.rabbitmq;

import org.jspecify.annotations.NullMarked;
