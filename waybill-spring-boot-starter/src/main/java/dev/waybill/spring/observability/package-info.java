/** Metrics, traces and log context, from what the application already has. */
@NullMarked
package dev.waybill.spring.observability;

import org.jspecify.annotations.NullMarked;
