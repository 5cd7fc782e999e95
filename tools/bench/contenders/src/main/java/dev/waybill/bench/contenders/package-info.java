/** The same work done with Waybill, with each peer, and with no outbox. */
@NullMarked
package dev.waybill.bench.contenders;

import org.jspecify.annotations.NullMarked;
