@import dev.waybill.dashboard.internal.show.Trends
@param Trends trends
@template.parts.chart(title = "Backlog", note = "Events still to be applied", chart = trends.backlog())
@template.parts.chart(title = "Lag", note = "Age of the oldest event not done", chart = trends.lag())
