@import java.util.Map
@param String title
@param Map<String, String> pairs
@if(!pairs.isEmpty())
  <section class="card">
    <header><h2>${title}</h2></header>
    <dl class="facts">
      @for(var pair : pairs.entrySet())<dt>${pair.getKey()}</dt><dd class="code">${pair.getValue()}</dd>@endfor
    </dl>
  </section>
@endif
