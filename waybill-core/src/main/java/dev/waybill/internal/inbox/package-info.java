/** Reading messages from outside, and making local events of them. */
@NullMarked
package dev.waybill.internal.inbox;

import org.jspecify.annotations.NullMarked;
