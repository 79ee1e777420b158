// Bring new prices onto an open main page. Forms and the editor pane are left as they are.

const SECONDS = 20;
const PARTS = ["#item_main .template_overview", "#item_navigation"];

function isInUse() {
  const typing = document.activeElement?.matches("input, select, textarea");
  const choosing = document.querySelector("details.menu[open], .chart:hover");
  const pointing = PARTS.some((part) => document.querySelector(`${part} :focus-visible`));
  return (typing && document.activeElement.closest(PARTS.join())) || choosing || pointing;
}

function replace(part, page) {
  const [old, fresh] = [document, page].map((each) => each.querySelector(part));
  if (!old || !fresh) return;
  const folded = old.querySelectorAll("details");
  fresh.querySelectorAll("details").forEach((each, index) => {
    if (folded[index]?.className === each.className) each.open = folded[index].open;
  });
  const scrolled = old.querySelector(".scroller")?.scrollLeft ?? 0;
  htmx.swap(old, fresh.outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
  document.querySelector(`${part} .scroller`)?.scrollTo({ left: scrolled });
}

async function refresh() {
  const watcher = document.getElementById("live_prices");
  if (!watcher || document.hidden || isInUse()) return;
  const { state } = await (await fetch(watcher.dataset.stateUrl)).json();
  if (state === watcher.dataset.state) return;
  const html = await (await fetch(watcher.dataset.pageUrl)).text();
  if (!watcher.isConnected || isInUse()) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of PARTS) replace(part, page);
  watcher.dataset.state = state;
}

// While the server is away or the login has ended, the page keeps what it shows.
const attempt = () => refresh().catch(() => {});
setInterval(attempt, SECONDS * 1000);
document.addEventListener("visibilitychange", attempt);
