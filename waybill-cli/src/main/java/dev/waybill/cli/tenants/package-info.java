/** {@code waybill tenants}. */
@NullMarked
package dev.waybill.cli.tenants;

import org.jspecify.annotations.NullMarked;
