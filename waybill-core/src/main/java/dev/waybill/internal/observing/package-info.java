/** Tells the node's observers what happens. */
@NullMarked
package dev.waybill.internal.observing;

import org.jspecify.annotations.NullMarked;
