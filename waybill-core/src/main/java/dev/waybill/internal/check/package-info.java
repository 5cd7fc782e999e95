/** Refusing bad input and settings before anything is written. */
@NullMarked
package dev.waybill.internal.check;

import org.jspecify.annotations.NullMarked;
