/** Validates and seals payloads on their way in, and opens and validates them on their way out. */
@NullMarked
package dev.waybill.internal.sealing;

import org.jspecify.annotations.NullMarked;
