/** What operators can do: each says first what it would touch. */
@NullMarked
package dev.waybill.dashboard.internal.changes;

import org.jspecify.annotations.NullMarked;
