/** The extension's beans, which may change in any release. */
@NullMarked
package dev.waybill.quarkus.internal;

import org.jspecify.annotations.NullMarked;
