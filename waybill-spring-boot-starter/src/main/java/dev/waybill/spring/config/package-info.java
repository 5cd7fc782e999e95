/** Turns the {@code waybill.*} properties and the application's JSON mapper into the node's settings. */
@NullMarked
package dev.waybill.spring.config;

import org.jspecify.annotations.NullMarked;
