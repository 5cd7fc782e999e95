/** Certificates and keys, for the transports and the binlog. */
@NullMarked
package dev.waybill.internal.tls;

import org.jspecify.annotations.NullMarked;
