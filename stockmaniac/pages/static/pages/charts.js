// Draws each <figure data-chart> with uPlot. pages/charts.py writes the data; the theme, the colours.

const SECONDS_A_DAY = 86400;
const [THOUSANDS, DECIMAL] = document.documentElement.dataset.numberMarks;
const LANGUAGE = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;
const plots = new Map();

function number(value, places) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  const marks = { ",": THOUSANDS, ".": DECIMAL, "-": "−" };
  return value.toLocaleString("en", digits).replace(/[,.-]/g, (mark) => marks[mark]);
}

function day(seconds, parts) {
  return new Date(seconds * 1000).toLocaleDateString(LANGUAGE, { ...parts, timeZone: "UTC" });
}

function dayTicks(plot, ticks, axis, space, step) {
  const days = step / SECONDS_A_DAY;
  if (days >= 360) return ticks.map((tick) => day(tick, { year: "numeric" }));
  const parts = days >= 28 ? { month: "short", year: "numeric" } : { day: "numeric", month: "short" };
  return ticks.map((tick) => day(tick, parts));
}

function valueTicks(plot, ticks, axis, space, step) {
  const places = (step.toFixed(12).replace(/0+$/, "").split(".")[1] ?? "").length;
  return ticks.map((tick) => number(tick, places));
}

// A canvas cannot read a custom property, so an element resolves it.
function colour(figure, name) {
  const probe = figure.appendChild(document.createElement("span"));
  probe.style.color = `var(--chart-${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function series(figure, { label, look }, places) {
  const stroke = colour(figure, look);
  const value = (plot, amount) => (amount == null ? "" : number(amount, places));
  const common = { label, stroke, value, width: 2, points: { show: false } };
  if (look === "area") return { ...common, fill: colour(figure, "fill") };
  if (look === "dashed") return { ...common, width: 1.5, dash: [5, 4] };
  if (look === "line") return common;
  const hollow = look === "down" ? colour(figure, "background") : stroke;
  return { ...common, paths: () => null, points: { show: true, size: 9, width: 2, fill: hollow } };
}

function draw(figure) {
  const { days, lines, places } = JSON.parse(figure.dataset.chart);
  const style = getComputedStyle(figure);
  const axis = { stroke: colour(figure, "text"), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  const widest = (ticks) => Math.max(...(ticks ?? [""]).map((tick) => tick.length));
  const options = {
    width: figure.clientWidth,
    height: parseFloat(style.getPropertyValue("--chart-height")),
    padding: [10, 18, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    cursor: { y: false },
    axes: [
      { ...axis, values: dayTicks, space: (plot, axis, from, to) => (to - from > 4 * 365 * SECONDS_A_DAY ? 44 : 72), size: 30, grid: { show: false }, incrs: daySteps() },
      {
        ...axis,
        values: valueTicks,
        space: 34,
        size: (plot, ticks) => 14 + 7.2 * widest(ticks),
        grid: { stroke: colour(figure, "grid"), width: 1 },
      },
    ],
    series: [
      { label: " ", value: (plot, at) => (at == null ? "" : day(at, { dateStyle: "medium" })) },
      ...lines.map((line) => series(figure, line, places)),
    ],
  };
  const data = [days.map((each) => each * SECONDS_A_DAY), ...lines.map((line) => line.values)];
  plots.set(figure, new uPlot(options, data, figure));
  resizer.observe(figure);
}

// uPlot takes 30 days as a calendar month, and 365 as a year.
function daySteps() {
  return [1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 3650, 9125].map((days) => days * SECONDS_A_DAY);
}

const resizer = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const plot = plots.get(target);
    if (plot && plot.width !== target.clientWidth) plot.setSize({ width: target.clientWidth, height: plot.height });
  }
});

function drawAll({ anew } = {}) {
  for (const [figure, plot] of plots) {
    if (figure.isConnected && !anew) continue;
    plot.destroy();
    plots.delete(figure);
    resizer.unobserve(figure);
  }
  for (const figure of document.querySelectorAll("[data-chart]")) {
    if (!plots.has(figure)) draw(figure);
  }
}

document.addEventListener("htmx:afterSwap", () => drawAll());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll({ anew: true }));
drawAll();
