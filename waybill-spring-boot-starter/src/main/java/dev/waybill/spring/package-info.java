/** Waybill in a Spring Boot application: the node as a bean, in the application's own transactions. */
@NullMarked
package dev.waybill.spring;

import org.jspecify.annotations.NullMarked;
