/** Incoming messages that an inbox set aside. */
@NullMarked
package dev.waybill.cli.aside;

import org.jspecify.annotations.NullMarked;
