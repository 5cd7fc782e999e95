/** Reads a YAML file of settings, and gathers its mistakes with their lines. It knows no setting by name. */
@NullMarked
package dev.waybill.cli.config;

import org.jspecify.annotations.NullMarked;
