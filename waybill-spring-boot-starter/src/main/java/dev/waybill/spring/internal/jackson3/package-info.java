/** Turning annotated bean methods into the core's listeners. Not for applications. */
@NullMarked
package dev.waybill.spring.internal.jackson3;

import org.jspecify.annotations.NullMarked;
