/** Running external listeners under leases. One dispatcher per listener does all of its database work, in batches. */
@NullMarked
package dev.waybill.internal.deliver.external;

import org.jspecify.annotations.NullMarked;
