/** The commands for customers' webhook endpoints. */
@NullMarked
package dev.waybill.cli.endpoints;

import org.jspecify.annotations.NullMarked;
