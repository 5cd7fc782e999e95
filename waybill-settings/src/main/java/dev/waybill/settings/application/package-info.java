/** What a node inside an application has, on Spring or on Quarkus, and the relay process has not. */
@NullMarked
package dev.waybill.settings.application;

import org.jspecify.annotations.NullMarked;
