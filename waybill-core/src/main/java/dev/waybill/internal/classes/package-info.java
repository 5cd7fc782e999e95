@NullMarked
package dev.waybill.internal.classes;

import org.jspecify.annotations.NullMarked;
