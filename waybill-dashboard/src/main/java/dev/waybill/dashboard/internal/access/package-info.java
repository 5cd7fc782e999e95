/** Who may look, and who may change. */
@NullMarked
package dev.waybill.dashboard.internal.access;

import org.jspecify.annotations.NullMarked;
