package dev.waybill.spring.tenants;

import java.util.Objects;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;

public class CurrentTenant implements CurrentTenantIdentifierResolver<String> {
    @Override
    public String resolveCurrentTenantIdentifier() {
        return Objects.requireNonNullElse(Tenants.CURRENT.get(), "none");
    }

    @Override
    public boolean validateExistingCurrentSessions() {
        return false;
    }
}
