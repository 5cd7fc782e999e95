/** Moving committed events to the log, and deciding when to look for work. */
@NullMarked
package dev.waybill.internal.sequence;

import org.jspecify.annotations.NullMarked;
