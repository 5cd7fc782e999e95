/** The dashboard, as a path of a Spring MVC application. */
@NullMarked
package dev.waybill.spring.dashboard;

import org.jspecify.annotations.NullMarked;
