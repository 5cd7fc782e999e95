/** Checks of the database around Waybill's tables. They change nothing. */
@NullMarked
package dev.waybill.cli.doctor;

import org.jspecify.annotations.NullMarked;
