/** Bringing the schema up to date, or saying why it is not. */
@NullMarked
package dev.waybill.internal.migration;

import org.jspecify.annotations.NullMarked;
