/** A shop whose modules know each other only by their events. */
@NullMarked
package dev.waybill.examples.shop;

import org.jspecify.annotations.NullMarked;
