@import dev.waybill.Trace
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.KeyTimeline
@import java.util.List
@param Frame frame
@param KeyTimeline timeline
@param String tenant
@param List<Trace.Journey> events
!{var blockers = timeline.blockersOf(tenant);}
!{var hindrances = events.stream().flatMap(each -> each.fates().stream().map(fate -> frame.hindrance(each.event(), fate))).filter(text -> !text.isEmpty()).distinct().toList();}
!{var stands = events.stream().flatMap(each -> each.fates().stream()).anyMatch(fate -> fate.state() == Trace.State.SET_ASIDE || fate.state() == Trace.State.QUEUED);}
@if(!tenant.isEmpty())
  <h2>Tenant <a href="${Links.key(timeline.key()).inTenant(tenant).href()}">${tenant}</a></h2>
@elseif(timeline.byTenant().size() > 1)
  <h2>Without a tenant</h2>
@endif
@for(var blocker : blockers)
  !{var badge = Badge.of(blocker.fate().state());}
  <section class="verdict blocker ${badge.tone()}">
    <span class="disc">@template.parts.icon(badge.tone().equals("bad") ? Icon.FAILED : Icon.CLOCK)</span>
    <div>
      <h2><a href="${frame.href(Links.event(blocker.event()))}">Version ${blocker.event().version()}</a> is ${blocker.fate().state().name()} in ${blocker.fate().subscription()}@if(blocker.waiting() > 0), and holds back ${Formats.count(blocker.waiting(), "event")} shown here@endif</h2>
      @if(blocker.fate().error() != null)<p class="error">@template.parts.error(blocker.fate().error())</p>@endif
    </div>
    @if(blocker.fate().state() == Trace.State.FAILED)@template.parts.mend(frame, blocker.fate().subscription(), blocker.event())@endif
  </section>
@endfor
@for(var hindrance : hindrances)<p class="callout warn">${hindrance}</p>@endfor
<section class="card">
  <header><div><h2>Timeline</h2><p>Newest first.${blockers.isEmpty() && hindrances.isEmpty() && !stands ? " Nothing holds these back." : ""}</p></div></header>
  <table>
    <thead><tr><th>Version</th><th>Event</th><th>In each subscription</th><th class="number">Published</th></tr></thead>
    <tbody>
    @for(var journey : events)
      <tr>
        <td class="tick"><span class="version">${journey.event().version() == 0 ? "–" : String.valueOf(journey.event().version())}</span></td>
        @template.parts.eventCell(frame, journey.event())
        <td class="wide"><div class="fates">
          @for(var fate : journey.fates())
            @if(fate.state() != Trace.State.NOT_WANTED)
              <span class="badge ${Badge.of(fate.state()).tone()}"><span class="whose">${fate.subscription()}</span> ${Badge.of(fate.state()).word()}</span>
            @endif
          @endfor
        </div></td>
        <td class="number" data-label="Published">@template.parts.ago(frame, journey.event().time())</td>
      </tr>
    @endfor
    </tbody>
  </table>
</section>
