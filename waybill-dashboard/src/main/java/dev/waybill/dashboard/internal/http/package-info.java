/** Reading requests and writing answers. */
@NullMarked
package dev.waybill.dashboard.internal.http;

import org.jspecify.annotations.NullMarked;
