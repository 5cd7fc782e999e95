/** What listeners want, and recording that in the database. */
@NullMarked
package dev.waybill.internal.subscription;

import org.jspecify.annotations.NullMarked;
