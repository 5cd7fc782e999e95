@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Chart
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.TenantRow
@import dev.waybill.dashboard.internal.show.Trends
@import dev.waybill.dashboard.internal.show.Window
@import dev.waybill.dashboard.internal.views.Overview
@param Frame frame
@param Overview overview
!{var status = overview.status(); var tenants = TenantRow.in(status); var whole = frame.tenant().isEmpty() ? "" : " in the whole database"; var trends = Trends.of(overview.history());}
@template.parts.layout(frame = frame, title = overview.healthy() ? "All is well" : "Needs a person", section = "", live = true, content = @`
  @template.parts.verdict(frame, overview)
  <dl class="stats" id="stats" data-live>
    @template.parts.stat(label = "Throughput", value = Formats.compact(overview.eventsPerSecond()), note = "events/s" + whole)
    @template.parts.stat(label = "Backlog", value = Formats.estimate(overview.backlog(), overview.exact()), note = "to apply")
    @template.parts.stat(label = "Oldest not done", value = overview.oldest().map(Formats::duration).orElse("–"), note = "")
    @template.parts.stat(label = "Failed", value = Formats.number(frame.failed()), note = "", alarming = frame.failed() > 0)
  </dl>
  <div class="charts" id="charts" data-live>
    @template.parts.chart(title = "Throughput", note = "New events per " + Formats.duration(overview.window().step()) + whole, chart = Chart.of(overview.throughput()), choices = @`
      <nav class="choices" aria-label="Time covered">
        @for(var window : Window.ALL)
          <a href="${frame.href(Link.to("").with("window", window.name()))}" aria-current="${window.equals(overview.window()) ? "true" : null}">${window.name()}</a>
        @endfor
      </nav>
    `)
    @template.parts.trends(trends)
  </div>
  <section class="card" id="subscriptions" data-live>
    <header>
      <h2>Subscriptions</h2>
      @if(frame.mayChange())
        <div class="buttons">
          @if(overview.paused() > 0)<a class="button small" href="${frame.href(Link.to("resume").with("all", true))}">@template.parts.icon(Icon.PLAY)Resume all</a>@endif
          @if(overview.paused() < status.subscriptions().size())<a class="button small" href="${frame.href(Link.to("pause").with("all", true))}">@template.parts.icon(Icon.PAUSE)Pause all</a>@endif
        </div>
      @endif
    </header>
    @if(status.subscriptions().isEmpty())
      @template.parts.empty(Icon.OVERVIEW, "idle", "No subscriptions yet", "One appears here when a node starts with a listener, a relay or a webhook.")
    @else
      @template.parts.subscriptions(frame, status.subscriptions(), trends.names())
    @endif
  </section>
  @if(frame.tenant().isEmpty())
    <section class="card" id="schedules" data-live hidden="${status.schedules().isEmpty()}">@if(!status.schedules().isEmpty())@template.parts.schedules(frame, status.schedules())@endif</section>
    <section class="card" id="tenants" data-live hidden="${tenants.isEmpty()}">@if(!tenants.isEmpty())@template.parts.tenants(tenants)@endif</section>
  @endif
  <p class="footnote" id="storage" data-live>
    <span>Log at position ${Formats.number(status.head())}</span>
    <span>Events kept ${Formats.duration(status.logRetention())}, claims ${Formats.duration(status.claimRetention())}</span>
    <span>Tables take ${Formats.bytes(status.tableBytes().values().stream().mapToLong(Long::longValue).sum())}</span>
  </p>
`)
