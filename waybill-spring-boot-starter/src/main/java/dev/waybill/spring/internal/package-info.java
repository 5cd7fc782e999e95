/** What the starter's packages share. Not for applications. */
@NullMarked
package dev.waybill.spring.internal;

import org.jspecify.annotations.NullMarked;
