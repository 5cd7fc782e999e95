@import dev.waybill.dashboard.internal.show.Concern
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.views.Overview
@param Frame frame
@param Overview overview
!{var concerns = Concern.in(overview.status());}
<section class="verdict ${overview.healthy() ? "good" : "bad"}" id="verdict" data-live>
  <span class="disc">@template.parts.icon(overview.healthy() ? Icon.CHECK : Icon.FAILED)</span>
  <div>
    @if(overview.healthy())
      <h1>All is well</h1>
      <p>Nothing is FAILED, stalled or set aside.@if(overview.paused() > 0) <b>${Formats.count(overview.paused(), "subscription")} paused.</b>@endif@if(overview.pausedSchedules() > 0) <b>${Formats.count(overview.pausedSchedules(), "schedule")} paused.</b>@endif</p>
    @else
      <h1>${concerns.size() == 1 ? "1 thing needs" : concerns.size() + " things need"} a person</h1>
      <ul>
        @for(var concern : concerns)
          <li><b>${concern.subject()}</b> ${concern.trouble()} <a href="${frame.href(concern.place())}">${concern.step()}</a></li>
        @endfor
      </ul>
    @endif
  </div>
</section>
