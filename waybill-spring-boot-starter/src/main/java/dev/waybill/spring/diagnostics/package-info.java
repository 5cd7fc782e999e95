/** Says what to change when an application does not start, in place of a stack trace. */
@NullMarked
package dev.waybill.spring.diagnostics;

import org.jspecify.annotations.NullMarked;
