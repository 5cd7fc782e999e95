/** Changing subscriptions. */
@NullMarked
package dev.waybill.cli.subscriptions;

import org.jspecify.annotations.NullMarked;
