/** The hints that Spring's ahead-of-time processing gives a native image. Not for applications. */
@NullMarked
package dev.waybill.spring.internal.aot;

import org.jspecify.annotations.NullMarked;
