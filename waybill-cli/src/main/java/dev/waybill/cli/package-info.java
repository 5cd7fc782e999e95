/**
 * The {@code waybill} command. Each subcommand is one class, listed in {@link dev.waybill.cli.Main}. The public classes
 * are shared with this project's unpublished commands, and are not an API.
 */
@NullMarked
package dev.waybill.cli;

import org.jspecify.annotations.NullMarked;
