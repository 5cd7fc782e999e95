/** Private servers, child processes and network faults for this project's own tests. */
@NullMarked
package dev.waybill.testing;

import org.jspecify.annotations.NullMarked;
