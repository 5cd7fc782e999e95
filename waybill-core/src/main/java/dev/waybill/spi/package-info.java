/** What an integration implements to extend Waybill. What is marked {@link dev.waybill.spi.InternalApi} is not for that. */
@NullMarked
package dev.waybill.spi;

import org.jspecify.annotations.NullMarked;
