/** What operators see and do. */
@NullMarked
package dev.waybill.internal.operations;

import org.jspecify.annotations.NullMarked;
