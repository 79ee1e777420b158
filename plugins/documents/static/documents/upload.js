// Dropping files, and sending them with a progress bar. The form also works without this.

const FILES = ".drop_zone input";

function say(zone, text, isError = false) {
  Object.assign(zone.querySelector("[role=status]"), { textContent: text, className: text && isError ? "error" : "" });
}

// The server would have to receive it all before it could refuse.
function areWithinLimits(input) {
  const zone = input.closest(".drop_zone");
  const { largest, mostFiles, mostBytes, tooLarge, tooMany } = zone.dataset;
  const files = [...input.files];
  const large = files.find((file) => file.size > largest);
  const areMany = files.length > mostFiles || files.reduce((sum, file) => sum + file.size, 0) > mostBytes;
  say(zone, large ? tooLarge.replace("{name}", () => large.name) : areMany ? tooMany : "", true);
  return !large && !areMany;
}

function send(form, submitter, zone) {
  const bar = zone.querySelector("progress");
  const request = new XMLHttpRequest();
  const body = new FormData(form, submitter);
  const fail = (text) => {
    bar.hidden = true;
    say(zone, text, true);
  };
  Object.assign(bar, { hidden: false, value: 0 });
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => {
    bar.removeAttribute("value");
    say(zone, zone.dataset.storing);
  };
  request.onerror = () => fail(zone.dataset.failed);
  request.onload = () => {
    if (request.status === 413) return fail(zone.dataset.refused);
    if (!form.isConnected) return; // the user has gone on to another editor
    if (request.responseURL !== location.href) history.pushState({ htmx: true }, "", request.responseURL);
    // Swapped in and not loaded, so that a refused form keeps its files (hx-preserve).
    htmx.swap(document.body, request.responseText, { swapStyle: "innerHTML" });
    scrollTo(0, 0);
  };
  request.open("POST", form.getAttribute("action"));
  request.send(body);
}

document.addEventListener("submit", (event) => {
  const input = event.target.querySelector(FILES);
  if (!input?.files.length) return;
  event.preventDefault();
  const zone = input.closest(".drop_zone");
  const isSending = !zone.querySelector("progress").hidden;
  if (!isSending && areWithinLimits(input)) send(event.target, event.submitter, zone);
});

document.addEventListener("change", ({ target }) => {
  const input = target.form?.querySelector(FILES);
  if (!input?.files.length) return;
  if (areWithinLimits(input) && "sendAtOnce" in input.dataset) input.form.requestSubmit();
});

// A drop counts anywhere on the page: beside the zone, the browser would leave it for the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const input = document.querySelector(FILES);
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    input.closest(".drop_zone").classList.toggle("selected", type === "dragover");
    if (type !== "drop") return;
    const all = new DataTransfer();
    const earlier = "sendAtOnce" in input.dataset ? [] : input.files;
    for (const file of [...earlier, ...event.dataTransfer.files]) all.items.add(file);
    input.files = all.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
