/** The operator's pages and their JSON API. Start at {@link dev.waybill.dashboard.Dashboard}. */
@NullMarked
package dev.waybill.dashboard;

import org.jspecify.annotations.NullMarked;
