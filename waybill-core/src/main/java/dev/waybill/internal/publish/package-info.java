/** Work done in the application's transactions. */
@NullMarked
package dev.waybill.internal.publish;

import org.jspecify.annotations.NullMarked;
