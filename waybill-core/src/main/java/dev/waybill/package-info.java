/** The public API. Start at {@link dev.waybill.Waybill}. */
@NullMarked
package dev.waybill;

import org.jspecify.annotations.NullMarked;
