/** Makes listeners from annotated methods, for Spring and for Quarkus. */
@NullMarked
package dev.waybill.settings.listener;

import org.jspecify.annotations.NullMarked;
