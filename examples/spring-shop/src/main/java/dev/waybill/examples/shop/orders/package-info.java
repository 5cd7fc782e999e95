/** Takes orders and payments, and says what happened. */
@NullMarked
package dev.waybill.examples.shop.orders;

import org.jspecify.annotations.NullMarked;
