package dev.waybill.cli.tenants;

import dev.waybill.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code waybill tenants}. */
@Command(name = "tenants", description = "Removes a tenant that has left.", subcommands = RemoveTenantCommand.class)
public final class TenantsCommand extends CommandGroup {}
