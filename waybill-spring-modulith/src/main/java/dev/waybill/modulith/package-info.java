/** Waybill as the outbox for the events that Spring Modulith externalizes. Applications call nothing here. */
@NullMarked
package dev.waybill.modulith;

import org.jspecify.annotations.NullMarked;
