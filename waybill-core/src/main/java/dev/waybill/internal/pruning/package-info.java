/** Removing what is old and no longer needed. */
@NullMarked
package dev.waybill.internal.pruning;

import org.jspecify.annotations.NullMarked;
