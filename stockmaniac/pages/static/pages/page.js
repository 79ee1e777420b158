// Small comforts for every page. Each page works without them.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

// A wide table without a link in it would be out of the keyboard's reach.
function focusableScrollers() {
  for (const scroller of document.querySelectorAll(".scroller:not(:has(a, button, input, summary))")) scroller.tabIndex = 0;
}

// On a phone these rows become blocks, whose cells need their column's heading.
function labelStackedCells() {
  for (const table of document.querySelectorAll("table.stacked")) {
    const labels = [...table.tHead.rows[0].cells].map((heading) => heading.textContent.trim());
    for (const cell of table.querySelectorAll("tbody td:not([colspan])")) {
      if (labels[cell.cellIndex]) cell.dataset.label = labels[cell.cellIndex];
    }
  }
}

function revealSelectedTabs() {
  for (const tab of document.querySelectorAll(":is(.tabs, #item_navigation) .selected")) {
    const row = tab.closest(".tabs, ul");
    const beyond = tab.getBoundingClientRect().right - row.getBoundingClientRect().right;
    if (beyond > 0) row.scrollLeft += beyond + tab.offsetWidth / 2;
  }
}

function prepare() {
  focusableScrollers();
  labelStackedCells();
  revealSelectedTabs();
}

document.addEventListener("htmx:afterSettle", prepare);
prepare();

// A followed link keeps the scroll position, so an editor that it opens may be out of sight.
document.addEventListener("htmx:afterSettle", (event) => {
  const pane = document.getElementById("item_editor");
  if (event.target !== document.body || !pane || pane.contains(document.activeElement)) return;
  const origin = event.detail.requestConfig?.elt;
  if (origin?.closest(".positions tbody, .positions header, #item_editor")) {
    document.getElementById("editor_title").focus({ preventScroll: true });
    if (pane.getBoundingClientRect().top < 0) pane.scrollIntoView();
  }
});

// Sorting the table or choosing a period must not cost what has been typed in the editor pane.
document.addEventListener("input", ({ target }) => {
  if (target.form?.method === "post") target.form.dataset.edited = "";
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const onlyRearranges = detail.requestConfig.elt.closest(".summary, .positions thead");
  if (onlyRearranges && detail.xhr.status === 200 && document.querySelector("#item_editor [data-edited]")) {
    const target = document.getElementById("item_main");
    Object.assign(detail, { target, selectOverride: "#item_main", swapOverride: "outerHTML" });
  }
});

// Where a fetch fails, the browser's own error page says more than a link that does nothing.
document.addEventListener("htmx:sendError", (event) => {
  if (event.detail.boosted) location.assign(event.detail.pathInfo.finalRequestPath);
});
