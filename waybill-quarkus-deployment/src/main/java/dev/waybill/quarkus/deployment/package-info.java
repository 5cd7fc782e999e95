/** The extension's build steps. Only Quarkus calls them. */
@NullMarked
package dev.waybill.quarkus.deployment;

import org.jspecify.annotations.NullMarked;
