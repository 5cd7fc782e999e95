/** The commands for keys and personal data. */
@NullMarked
package dev.waybill.cli.sealing;

import org.jspecify.annotations.NullMarked;
