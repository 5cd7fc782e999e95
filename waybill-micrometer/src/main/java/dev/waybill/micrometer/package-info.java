/**
 * Observers to give to {@link dev.waybill.WaybillBuilder#observer}: {@link dev.waybill.micrometer.WaybillMetrics},
 * {@link dev.waybill.micrometer.WaybillTracing} and {@link dev.waybill.micrometer.ListenerContext}. {@link
 * dev.waybill.micrometer.WaybillGauges} reports the backlog.
 */
@NullMarked
package dev.waybill.micrometer;

import org.jspecify.annotations.NullMarked;
