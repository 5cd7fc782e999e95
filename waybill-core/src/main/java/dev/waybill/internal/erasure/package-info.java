/** Finds, erases and checks the sealed values that are stored. */
@NullMarked
package dev.waybill.internal.erasure;

import org.jspecify.annotations.NullMarked;
