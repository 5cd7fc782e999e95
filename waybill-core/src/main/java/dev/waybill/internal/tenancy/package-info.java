/** Which tenant a thread works for, and whose database a connection leads to. */
@NullMarked
package dev.waybill.internal.tenancy;

import org.jspecify.annotations.NullMarked;
