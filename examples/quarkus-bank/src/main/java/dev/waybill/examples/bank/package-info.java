/** A bank whose transfers are debited at once and credited by a listener. */
@NullMarked
package dev.waybill.examples.bank;

import org.jspecify.annotations.NullMarked;
