package org.springframework.retry.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for the library's annotation, which the starter knows only by name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Retryable {}
