/** Work done in the application's transactions. */
@NullMarked
package dev.waybill.internal.publishing;

import org.jspecify.annotations.NullMarked;
