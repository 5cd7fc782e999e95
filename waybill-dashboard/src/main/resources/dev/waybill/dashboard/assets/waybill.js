// Every page works without this. It adds refreshing, the theme's switch, a shortcut, and ticking a whole page.
'use strict';

const REFRESH_MILLIS = 3000;
const PATIENCE_MILLIS = 15000;

function switchThemes(button) {
  button.hidden = false;
  button.addEventListener('click', () => {
    const root = document.documentElement;
    const shown = root.dataset.theme || (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
    root.dataset.theme = shown === 'dark' ? 'light' : 'dark';
    document.cookie = `waybill_theme=${root.dataset.theme}; Max-Age=31536000; SameSite=Lax`;
  });
}

function searchOnSlash(box) {
  document.addEventListener('keydown', (event) => {
    if (event.key === '/' && !event.ctrlKey && !event.metaKey && !event.target.matches('input, textarea, select')) {
      event.preventDefault();
      box.select();
    }
  });
}

function tickPages(label) {
  const all = label.control;
  const boxes = [...all.form.querySelectorAll('[name=position]')];
  const update = (event) => {
    if (event.target === all) boxes.forEach((box) => (box.checked = all.checked));
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    all.form.querySelectorAll('[data-needs-ticks]').forEach((button) => (button.disabled = ticked === 0));
  };
  label.hidden = false;
  all.form.addEventListener('change', update);
  addEventListener('pageshow', update);
}

// The browser parses the answer itself, so no string is ever turned into markup here.
function fetchPage() {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open('GET', location.href);
    request.setRequestHeader('Waybill-Refresh', 'true');
    request.responseType = 'document';
    request.timeout = PATIENCE_MILLIS;
    request.onloadend = () => resolve(request.response);
    request.send();
  });
}

// Leaves alone what is being selected or clicked, and keeps the keyboard's place and how far a trace is scrolled.
function renew(old, fresh) {
  const selection = getSelection();
  if (!fresh || old.matches(':active') || (!selection.isCollapsed && selection.containsNode(old, true))) return;
  const stops = (part) => [...part.querySelectorAll('a, button, pre')];
  const target = (stop) => `${stop.tagName} ${stop.getAttribute('href') ?? stop.form?.action}`;
  const focused = old.contains(document.activeElement) && document.activeElement;
  // Several links can lead to one place.
  const alike = (part) => stops(part).filter((stop) => target(stop) === target(focused));
  const place = focused && alike(old).indexOf(focused);
  const scrolled = [...old.querySelectorAll('pre')].map((text) => [text.scrollLeft, text.scrollTop]);
  old.replaceWith(fresh);
  fresh.querySelectorAll('pre').forEach((text, index) => text.scrollTo(...(scrolled[index] ?? [0, 0])));
  if (!focused) return;
  // If what had the focus is gone, its part takes it. The button that is now in its place may be another event's.
  const next = alike(fresh)[place] ?? Object.assign(fresh, { tabIndex: -1 });
  next.focus({ preventScroll: true });
}

function keepFresh(button) {
  const stale = document.getElementById('stale');
  let stopped = false;
  let freshAt = new Date();
  const show = () => {
    button.textContent = stopped ? 'Stopped' : stale.hidden ? 'Live' : 'Out of date';
    button.classList.toggle('idle', stopped);
    button.classList.toggle('bad', !stopped && !stale.hidden);
  };
  const refresh = async () => {
    const page = await fetchPage();
    stale.hidden = Boolean(page?.getElementById('pulse'));
    if (stale.hidden) {
      freshAt = new Date();
      document.title = page.title;
      document.querySelectorAll('[data-live]').forEach((part) => renew(part, page.getElementById(part.id)));
    } else {
      const cause = page?.querySelector('h1, h2')?.textContent ?? 'The dashboard does not answer';
      stale.textContent = `${cause}. What is shown is from ${freshAt.toISOString().slice(11, 19)} UTC.`;
    }
    show();
  };
  const loop = async () => {
    if (!stopped && !document.hidden) await refresh();
    setTimeout(loop, REFRESH_MILLIS);
  };
  button.hidden = false;
  button.addEventListener('click', () => {
    stopped = !stopped;
    show();
  });
  setTimeout(loop, REFRESH_MILLIS);
}

document.querySelectorAll('#theme').forEach(switchThemes);
document.querySelectorAll('.find [name=q]').forEach(searchOnSlash);
document.querySelectorAll('#tick-all').forEach(tickPages);
document.querySelectorAll('#pulse').forEach(keepFresh);
