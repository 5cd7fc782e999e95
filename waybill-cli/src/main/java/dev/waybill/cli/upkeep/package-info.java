/** Pruning and retention. */
@NullMarked
package dev.waybill.cli.upkeep;

import org.jspecify.annotations.NullMarked;
