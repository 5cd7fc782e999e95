@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.FailedList
@import dev.waybill.dashboard.internal.views.Selections
@param Frame frame
@param FailedList list
!{var params = frame.params(); var group = params.textOrEmpty("group");}
@template.parts.layout(frame = frame, title = "Failed in " + list.subscription(), section = "failed", content = @`
  <header class="heading">
    <div>
      <p class="crumb"><a href="${frame.href(Link.to("failed"))}">Failed</a> / <a href="${frame.href(Links.about("failed", list.subscription()))}">${list.subscription()}</a></p>
      <h1 class="error">@if(group.isEmpty())FAILED events@else@template.parts.error(group)@endif</h1>
    </div>
    @if(frame.mayChange() && list.count() > 0)
      <div class="buttons">
        <a class="button" href="${frame.href(Selections.carried(params, "skip"))}">Skip all</a>
        <a class="button primary" href="${frame.href(Selections.carried(params, "retry"))}">@template.parts.icon(Icon.RETRY)Retry all ${Formats.number(list.count())}</a>
      </div>
    @endif
  </header>
  @if(list.events().isEmpty())
    <section class="card">@template.parts.empty(Icon.CHECK, "good", "None of these is FAILED now", "They have been retried or skipped.")</section>
  @else
    !{var first = list.events().get(0);}
    <div class="split even">
      <section class="card">
        <header>
          <div><h2>Stack trace</h2><p>Of the first below, <a class="code" href="${frame.href(Links.event(first.event()))}">${first.event().id()}</a></p></div>
          @template.parts.mend(frame, list.subscription(), first.event())
        </header>
        @template.parts.stack(first.error())
      </section>
      @if(list.firstPayload() != null)
        @template.parts.payload(frame, "Payload", list.firstPayload(), Link.to("payload").with("position", first.event().position()))
      @endif
    </div>
    <form class="card" action="retry">
      @template.parts.tenantField(frame)
      <input type="hidden" name="subscription" value="${list.subscription()}">
      <input type="hidden" name="ticked" value="true">
      <header>
        <div><h2>${Formats.count(list.count(), "event")}</h2><p>Oldest first</p></div>
        @if(frame.mayChange())
          <div class="buttons">
            <label class="button small quiet" id="tick-all" hidden><input type="checkbox" aria-label="Tick the whole page">Page</label>
            <button class="button small" data-needs-ticks>@template.parts.icon(Icon.RETRY)Retry ticked</button>
            <button class="button small" formaction="skip" data-needs-ticks>Skip ticked</button>
          </div>
        @endif
      </header>
      <table>
        <thead>
        <tr>
          @if(frame.mayChange())<th class="tick"><span class="unseen">Ticked</span></th>@endif
          <th>Event</th><th>Key</th><th>Error</th><th class="number">Attempts</th><th class="number">Failed</th>
        </tr>
        </thead>
        <tbody>
        @for(var failed : list.events())
          <tr>
            @if(frame.mayChange())
              <td class="tick"><input type="checkbox" name="position" value="${failed.event().position()}" aria-label="Tick ${failed.event().id()}"></td>
            @endif
            @template.parts.eventCell(frame, failed.event())
            <td class="text" data-label="Key">@template.parts.keyLink(frame, failed.event())</td>
            <td class="text wide" data-label="Error"><span class="clamp">${Formats.message(failed.error())}</span></td>
            <td class="number" data-label="Attempts">${failed.attempts()}</td>
            <td class="number" data-label="Failed">@template.parts.ago(frame, failed.failedAt())</td>
          </tr>
        @endfor
        </tbody>
      </table>
      @template.parts.pager(frame, Selections.carried(params, "failed-events"), list.next(), "Newer")
    </form>
  @endif
`)
