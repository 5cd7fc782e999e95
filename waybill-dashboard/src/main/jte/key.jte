@import dev.waybill.Trace
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.KeyTimeline
@param Frame frame
@param KeyTimeline timeline
!{var hindrances = timeline.events().stream().flatMap(each -> each.fates().stream()).map(frame::hindrance).filter(text -> !text.isEmpty()).distinct().toList();}
!{var setAside = timeline.events().stream().flatMap(each -> each.fates().stream()).anyMatch(fate -> fate.state() == Trace.State.SET_ASIDE);}
@template.parts.layout(frame = frame, title = "Key " + timeline.key(), section = "events", live = true, content = @`
  <header class="heading">
    <div><p class="crumb"><a href="events">Events</a> / Key</p><h1>${timeline.key()}</h1></div>
  </header>
  <div class="stack-of" id="timeline" data-live>
    @for(var blocker : timeline.blockers())
      !{var badge = Badge.of(blocker.fate().state());}
      <section class="verdict blocker ${badge.tone()}">
        <span class="disc">@template.parts.icon(badge.tone().equals("bad") ? Icon.FAILED : Icon.CLOCK)</span>
        <div>
          <h2><a href="${Links.event(blocker.event()).href()}">Version ${blocker.event().version()}</a> is ${blocker.fate().state().name()} in ${blocker.fate().subscription()}@if(blocker.waiting() > 0), and holds back ${Formats.count(blocker.waiting(), "event")} shown here@endif</h2>
          @if(blocker.fate().error() != null)<p class="error">@template.parts.error(blocker.fate().error())</p>@endif
        </div>
        @if(blocker.fate().state() == Trace.State.FAILED)@template.parts.mend(frame, blocker.fate().subscription(), blocker.event())@endif
      </section>
    @endfor
    @for(var hindrance : hindrances)<p class="callout warn">${hindrance}</p>@endfor
    <section class="card">
      @if(timeline.events().isEmpty())
        @template.parts.empty(icon = Icon.SEARCH, tone = "idle", title = "No events", text = timeline.prunedUntil() == null ? "The log has no event of this key here." : "Events from before " + Formats.time(timeline.prunedUntil()) + " may have been pruned.")
      @else
        <header><div><h2>Timeline</h2><p>Newest first.${timeline.blockers().isEmpty() && hindrances.isEmpty() && !setAside ? " Nothing holds these back." : ""}</p></div></header>
        <table>
          <thead><tr><th>Version</th><th>Event</th><th>In each subscription</th><th class="number">Published</th></tr></thead>
          <tbody>
          @for(var journey : timeline.events())
            <tr>
              <td class="tick"><span class="version">${journey.event().version() == 0 ? "–" : String.valueOf(journey.event().version())}</span></td>
              @template.parts.eventCell(journey.event())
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
      @endif
      @template.parts.pager(frame, Links.key(timeline.key()), timeline.next(), "Older")
    </section>
  </div>
`)
