// Dropping files, and progress while the server works. The pages also work without this.

const ASK_EVERY = 400;
const panel = document.getElementById("import_progress");
const input = document.querySelector(".drop_zone input");
let timer;

async function ask() {
  const bar = panel.querySelector("progress");
  panel.hidden = false;
  const reply = await fetch(panel.dataset.url).catch(() => null);
  const { done } = reply?.ok ? await reply.json() : {};
  if (done) bar.value = done;
  else bar.removeAttribute("value");
  timer = setTimeout(ask, ASK_EVERY);
}

document.addEventListener("submit", () => {
  clearTimeout(timer);
  timer = setTimeout(ask, ASK_EVERY);
});

addEventListener("pageshow", () => {
  clearTimeout(timer);
  panel.hidden = true;
});

// The server would have to receive it all before it could refuse.
input?.addEventListener("change", () => {
  const { mostBytes, mostFiles, tooMuch } = input.dataset;
  const files = [...input.files];
  const size = files.reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > mostBytes || files.length > mostFiles ? tooMuch : "");
  if (files.length) input.form.requestSubmit();
});

for (const type of input ? ["dragover", "dragleave", "drop"] : []) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    input.closest(".drop_zone").classList.toggle("selected", type === "dragover");
    if (type !== "drop") return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  });
}
