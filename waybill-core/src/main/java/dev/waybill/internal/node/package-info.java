/** Putting the parts together, starting them and stopping them. */
@NullMarked
package dev.waybill.internal.node;

import org.jspecify.annotations.NullMarked;
