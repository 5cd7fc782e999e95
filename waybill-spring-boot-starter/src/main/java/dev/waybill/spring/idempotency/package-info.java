/** Spring MVC methods that are safe to retry. Start at {@link dev.waybill.spring.idempotency.Idempotent}. */
@NullMarked
package dev.waybill.spring.idempotency;

import org.jspecify.annotations.NullMarked;
