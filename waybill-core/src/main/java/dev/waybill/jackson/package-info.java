/** Payloads as JSON, by Jackson 2. */
@NullMarked
package dev.waybill.jackson;

import org.jspecify.annotations.NullMarked;
