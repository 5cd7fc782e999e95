/** Start at {@link dev.waybill.schema.Schemas} and {@link dev.waybill.schema.Keyring}. */
@NullMarked
package dev.waybill.schema;

import org.jspecify.annotations.NullMarked;
