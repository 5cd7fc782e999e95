/** Turning annotated bean methods into the core's listeners. Not for applications. */
@NullMarked
package dev.waybill.spring.internal.listener;

import org.jspecify.annotations.NullMarked;
