/** The web server of {@code waybill dashboard}, which the relay process and the demo use too. */
@NullMarked
package dev.waybill.cli.dashboard;

import org.jspecify.annotations.NullMarked;
