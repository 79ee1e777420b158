// The library's filters apply at once, and one box ticks all.

document.addEventListener("change", ({ target }) => {
  if (target.matches("#document_filter select")) target.form.requestSubmit();
  if (!target.dataset.ticks) return;
  for (const box of target.form.querySelectorAll(`[name=${target.dataset.ticks}]`)) box.checked = target.checked;
});
