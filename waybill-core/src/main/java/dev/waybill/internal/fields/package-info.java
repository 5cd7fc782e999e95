/** Where the sensitive values of a payload are. */
@NullMarked
package dev.waybill.internal.fields;

import org.jspecify.annotations.NullMarked;
