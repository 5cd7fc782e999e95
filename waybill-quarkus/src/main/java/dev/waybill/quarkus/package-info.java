/** Waybill in a Quarkus application. Inject {@link dev.waybill.Waybill}, and annotate listener methods. */
@NullMarked
package dev.waybill.quarkus;

import org.jspecify.annotations.NullMarked;
