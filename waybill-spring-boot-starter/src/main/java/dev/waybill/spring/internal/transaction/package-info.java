/** Joining and beginning the transactions of Spring's managers. Not for applications. */
@NullMarked
package dev.waybill.spring.internal.transaction;

import org.jspecify.annotations.NullMarked;
