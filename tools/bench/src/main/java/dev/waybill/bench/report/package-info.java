/** Figures, ratios and targets, as text, JSON and a chart. */
@NullMarked
package dev.waybill.bench.report;

import org.jspecify.annotations.NullMarked;
