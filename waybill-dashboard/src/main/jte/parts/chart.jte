@import dev.waybill.dashboard.internal.show.Chart
@import dev.waybill.dashboard.internal.show.Formats
@import gg.jte.Content
@param String title
@param String note
@param Chart chart
@param Content choices = null
<figure class="card chart">
  <figcaption><div><h2>${title}</h2><p>${note}</p></div>${choices}</figcaption>
  <div class="plot">
    <div class="levels" aria-hidden="true">@for(var level : chart.levels())<span>${level}</span>@endfor</div>
    <svg viewBox="0 0 ${Chart.WIDTH} ${Chart.HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${title}. ${chart.summary()}.">
      <path class="grid" d="M0 0H${Chart.WIDTH}M0 ${Chart.HEIGHT / 2}H${Chart.WIDTH}M0 ${Chart.HEIGHT}H${Chart.WIDTH}"/>
      @for(int i = 0; i < chart.lines().size(); i++)
        !{var line = chart.lines().get(i);}
        <g class="series-${i}"><path class="area" d="${line.area()}"/><path class="line" d="${line.path()}"/><path class="line end" d="${line.end()}"/></g>
      @endfor
      @for(var column : chart.columns())
        <g class="column">
          <title>${column.explanation()}</title>
          <rect class="strip" x="${column.x()}" width="${column.width()}" height="${Chart.HEIGHT}"/>
          <rect class="bar" x="${column.x() + 3}" y="${column.top()}" width="${column.width() - 6}" height="${Chart.HEIGHT - column.top()}"/>
        </g>
      @endfor
    </svg>
    @if(!chart.excuse().isEmpty())<p class="excuse">${chart.excuse()}</p>@endif
    <div class="times" aria-hidden="true"><span>${Formats.clock(chart.from())} UTC</span><span>now</span></div>
  </div>
</figure>
