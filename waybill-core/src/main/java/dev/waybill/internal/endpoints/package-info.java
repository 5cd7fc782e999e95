/** Adding and changing customers' endpoints, and reading their logs. */
@NullMarked
package dev.waybill.internal.endpoints;

import org.jspecify.annotations.NullMarked;
