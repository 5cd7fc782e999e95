@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Concern
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.show.Trends
@import dev.waybill.dashboard.internal.views.SubscriptionDetail
@import java.util.List
@import java.util.stream.Stream
@param Frame frame
@param SubscriptionDetail detail
!{var it = detail.subscription();}
@template.parts.layout(frame = frame, title = it.name(), section = "", live = true, content = @`
  <div class="stack-of" id="summary" data-live>
    <header class="heading">
      <div>
        <p class="crumb"><a href="${frame.href(Link.to(""))}">Overview</a> / Subscription</p>
        <h1>${it.name()} @template.parts.badge(Badge.of(it))</h1>
        <p class="parts"><span>${Badge.kind(it)}</span><span>${Formats.count(it.lanes(), "lane")}</span><span class="code">${String.join(", ", it.types())}</span></p>
      </div>
      @if(frame.mayChange())
        <div class="buttons">
          <a class="button" href="${frame.href(Link.to("replay-from").with("name", it.name()))}">@template.parts.icon(Icon.REWIND)Replay</a>
          @if(it.paused())
            <a class="button primary" href="${frame.href(Links.about("resume", it.name()))}">@template.parts.icon(Icon.PLAY)Resume</a>
          @else
            <a class="button" href="${frame.href(Links.about("pause", it.name()))}">@template.parts.icon(Icon.PAUSE)Pause</a>
          @endif
        </div>
      @endif
    </header>
    @if(!Concern.trouble(it).isEmpty())<p class="callout bad">It ${Concern.trouble(it)}</p>@endif
    @if(!it.pausedTenants().isEmpty())
      <p class="callout warn"><span>It is paused for @for(var tenant : it.pausedTenants())${tenant.equals(it.pausedTenants().get(0)) ? "" : ", "}<a href="${Links.subscription(it.name()).inTenant(tenant).href()}">${tenant}</a>@endfor.</span></p>
    @endif
    @if(it.holdsPruningBack())<p class="callout warn">It still needs events that are past the log's retention, so they are not pruned.</p>@endif
    <dl class="stats">
      @template.parts.stat(label = "Backlog", value = Formats.estimate(it.backlog(), it.exact()), note = it.retrying() == 0 ? "to apply" : "with " + Formats.number(it.retrying()) + " retrying")
      @template.parts.stat(label = "Oldest not done", value = it.oldest() == null ? "–" : Formats.duration(it.oldest()), note = "")
      @template.parts.stat(label = "Failed", value = Formats.number(it.failed()), note = it.waiting() == 0 ? "" : "and " + Formats.number(it.waiting()) + " held back", alarming = it.failed() > 0)
      @template.parts.stat(label = "Last progress", value = Formats.relative(it.lastProgress(), frame.now()), note = "")
    </dl>
    <div class="charts two">@template.parts.trends(new Trends(detail.history(), List.of(it.name())))</div>
    @if(!detail.groups().isEmpty())
      <section class="card">
        <header><h2>Most common errors</h2><a class="button small" href="${frame.href(Links.about("failed", it.name()))}">All FAILED</a></header>
        @template.parts.groups(frame, detail.groups())
      </section>
    @endif
  </div>
  <section class="card" id="queue" data-live>
    <header><div><h2>Still to do</h2><p>Oldest first. ${detail.inOutbox().isEmpty() ? "" : Frame.IN_OUTBOX}</p></div></header>
    @if(!detail.queued().isEmpty() || !detail.inOutbox().isEmpty())
      @template.parts.eventTable(frame, Stream.concat(detail.queued().stream(), detail.inOutbox().stream()).toList())
    @elseif(detail.next() > 0)
      @template.parts.empty(Icon.SEARCH, "idle", "Nothing in this stretch", "The log goes on past what one page reads.")
    @elseif(it.backlog() > 0 || !frame.params().all("after").isEmpty())
      @template.parts.empty(Icon.SEARCH, "idle", "Nothing more to list", "The figure above counts the whole backlog.")
    @else
      @template.parts.empty(Icon.CHECK, "good", "Caught up", "It has dealt with all its events.")
    @endif
    @template.parts.pager(frame, Links.subscription(it.name()), detail.next(), "Newer")
  </section>
`)
