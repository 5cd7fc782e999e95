/** Finds the view or the change that a request asks for. */
@NullMarked
package dev.waybill.dashboard.internal;

import org.jspecify.annotations.NullMarked;
