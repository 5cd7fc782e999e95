/** A payments API that takes each request once, hears from Stripe, and tells its merchants by webhook. */
@NullMarked
package dev.waybill.examples.payments;

import org.jspecify.annotations.NullMarked;
