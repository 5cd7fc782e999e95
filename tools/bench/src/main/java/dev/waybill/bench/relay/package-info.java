/** Relays and change feeds, against a broker's own client. */
@NullMarked
package dev.waybill.bench.relay;

import org.jspecify.annotations.NullMarked;
