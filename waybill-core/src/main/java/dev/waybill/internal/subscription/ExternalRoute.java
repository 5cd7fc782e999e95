package dev.waybill.internal.subscription;

import dev.waybill.ExternalListener;
import dev.waybill.internal.check.TypePattern;

/** The code that an external listener runs for some event types. */
public record ExternalRoute<T>(TypePattern pattern, Class<T> payloadClass, ExternalListener.Call<T> call)
        implements Routes.Matching {}
