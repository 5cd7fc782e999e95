/** What is measured, and how one run of it goes. */
@NullMarked
package dev.waybill.bench.measure;

import org.jspecify.annotations.NullMarked;
