/** Moving committed events to the log, and deciding when to look for work. */
@NullMarked
package dev.waybill.internal.sequencing;

import org.jspecify.annotations.NullMarked;
