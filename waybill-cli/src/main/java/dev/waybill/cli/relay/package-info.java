/** {@code waybill relay}. A setting has the name of its builder's method, with hyphens. */
@NullMarked
package dev.waybill.cli.relay;

import org.jspecify.annotations.NullMarked;
