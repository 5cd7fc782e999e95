package dev.waybill.examples.ledger;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

/** A finished project was recorded with what it cost. */
@EventType("projects.project.recorded")
public record ProjectRecorded(@EventKey String projectId, BigDecimal cost) {}
