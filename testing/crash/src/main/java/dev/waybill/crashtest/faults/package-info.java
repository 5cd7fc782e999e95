/** What goes wrong, and when. */
@NullMarked
package dev.waybill.crashtest.faults;

import org.jspecify.annotations.NullMarked;
