/** The health indicator and the read-only endpoint, for applications that have Actuator. */
@NullMarked
package dev.waybill.spring.actuate;

import org.jspecify.annotations.NullMarked;
