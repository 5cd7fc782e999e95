/** The last release on Spring Modulith. */
@NullMarked
package dev.waybill.examples.modulith.before;

import org.jspecify.annotations.NullMarked;
