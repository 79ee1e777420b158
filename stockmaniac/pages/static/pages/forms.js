// Conveniences for forms. The server checks everything again.

const TYPING_PAUSE = 900;
const lastOffers = new WeakMap();

function showFieldsOfKind(form) {
  const kind = form.elements.kind?.value;
  for (const input of form.querySelectorAll("[data-kinds]")) {
    input.closest(".field").hidden = !input.dataset.kinds.split(" ").includes(kind);
  }
}

// An offer replaces an empty value or the offer before it, and never what the user typed.
function takeOffer(note) {
  const input = document.getElementById(note.dataset.offerFor);
  if (!input.value || input.value === lastOffers.get(input)) {
    const isFocused = input === document.activeElement;
    input.value = note.dataset.offer;
    if (isFocused) input.select();
  }
  lastOffers.set(input, note.dataset.offer);
}

function chooseBrowserTimeZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

function prepare() {
  document.querySelectorAll("form:has([data-kinds])").forEach(showFieldsOfKind);
  document.querySelectorAll("[data-offer-for]").forEach(takeOffer);
}

// A date input changes with each typed digit, so a typed day waits for a pause.
let lastKey = 0;
let pendingSubmit;
function submitWhenDone(input) {
  clearTimeout(pendingSubmit);
  const wait = Date.now() - lastKey < 100 ? TYPING_PAUSE : 0;
  pendingSubmit = setTimeout(() => input.validity.valid && input.form?.requestSubmit(), wait);
}

document.addEventListener("change", ({ target }) => {
  if (target.name === "kind") showFieldsOfKind(target.form);
  if (target.closest("[data-submit-on-change]")) submitWhenDone(target);
});

// A complaint is about what was sent, and not about what is being typed now.
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[aria-invalid=true]")) return;
  target.removeAttribute("aria-invalid");
  document.getElementById(`${target.id}_error`)?.remove();
});

document.addEventListener("keydown", (event) => {
  lastKey = Date.now();
  const button = event.target.closest?.(".with_button")?.querySelector("button");
  if (event.key === "Enter" && button && event.target !== button) {
    event.preventDefault();
    button.focus();
    button.click();
  }
});

document.addEventListener("htmx:afterSettle", prepare);
prepare();
document.querySelectorAll("[data-browser-time-zone]").forEach(chooseBrowserTimeZone);
const firstField = document.querySelector(".lone:not(.roomy) .field input");
(document.querySelector("[aria-invalid=true]") ?? firstField)?.focus();
