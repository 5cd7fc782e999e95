/** What the background jobs share. */
@NullMarked
package dev.waybill.internal.background;

import org.jspecify.annotations.NullMarked;
