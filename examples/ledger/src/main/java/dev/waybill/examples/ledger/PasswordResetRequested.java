package dev.waybill.examples.ledger;

import dev.waybill.EventType;
import java.util.UUID;

/** Someone asked for a reset link. It holds no secret, and has no key, so a refused mail holds back no later one. */
@EventType("users.password-reset.requested")
public record PasswordResetRequested(UUID requestId, String email) {}
