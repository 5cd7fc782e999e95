/** Events between their API form and their stored form. */
@NullMarked
package dev.waybill.internal.event;

import org.jspecify.annotations.NullMarked;
