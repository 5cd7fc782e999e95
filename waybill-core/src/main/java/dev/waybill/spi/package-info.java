/** What an integration implements to extend Waybill. */
@NullMarked
package dev.waybill.spi;

import org.jspecify.annotations.NullMarked;
