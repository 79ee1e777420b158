// Draws each <figure data-chart> with uPlot. pages/charts.py writes the data; the theme, the colours.

const SECONDS_A_DAY = 86400;
const [THOUSANDS, DECIMAL] = document.documentElement.dataset.numberMarks;
const LANGUAGE = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;
const HIDDEN = "•••";
const HOLLOW = ["hollow", "dashed", "down"];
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

// Millions in full would take a quarter of a phone's width.
function abbreviated(value) {
  const marks = { group: THOUSANDS, decimal: DECIMAL, minusSign: "−" };
  const parts = new Intl.NumberFormat(LANGUAGE, { notation: "compact", maximumFractionDigits: 2 }).formatToParts(value);
  return parts.map((part) => marks[part.type] ?? part.value).join("");
}

function valueTicks(ticks, step, unit) {
  if (step >= 200_000) return ticks.map((tick) => abbreviated(tick) + unit);
  const places = (step.toFixed(12).replace(/0+$/, "").split(".")[1] ?? "").length;
  return ticks.map((tick) => number(tick, places) + unit);
}

// A canvas cannot read a custom property, so an element resolves it.
function colour(figure, name, strength = 100) {
  const probe = figure.appendChild(document.createElement("span"));
  const full = `var(--chart-${name})`;
  probe.style.color = strength < 100 ? `color-mix(in srgb, ${full} ${strength}%, transparent)` : full;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function fading(figure) {
  const [top, bottom] = [colour(figure, "fill"), colour(figure, "fill", 10)];
  return ({ ctx }) => {
    const gradient = ctx.createLinearGradient(0, 0, 0, ctx.canvas.height);
    gradient.addColorStop(0, top);
    gradient.addColorStop(1, bottom);
    return gradient;
  };
}

function lineSeries(figure, { look, colour: name, values }) {
  const stroke = colour(figure, name || look);
  const common = { stroke, width: 2, points: { show: false } };
  if (look === "area") return { ...common, fill: fading(figure) };
  if (look === "dashed") return { ...common, width: 1.5, dash: [5, 4] };
  if (look === "line") return common;
  const hollow = look === "down" ? colour(figure, "background") : stroke;
  const isCrowded = values.filter((value) => value != null).length * 14 > figure.clientWidth;
  return { ...common, paths: () => null, points: { show: true, size: isCrowded ? 4 : 9, width: isCrowded ? 1 : 2, fill: hollow } };
}

function drawBands(figure, plot, bands) {
  const { ctx, bbox } = plot;
  const scale = devicePixelRatio;
  const [shade, ink] = [colour(figure, "band"), colour(figure, "text")];
  const x = (at) => Math.min(Math.max(plot.valToPos(at * SECONDS_A_DAY, "x", true), bbox.left), bbox.left + bbox.width);
  const rowEnds = [];
  ctx.save();
  Object.assign(ctx, { font: `${11 * scale}px ${getComputedStyle(figure).fontFamily}`, textAlign: "left", textBaseline: "top" });
  for (const [label, first, last] of bands) {
    const [left, right] = [x(first - 1), x(last)];
    if (left === right) continue;
    ctx.fillStyle = shade;
    ctx.fillRect(left, bbox.top, Math.max(right - left, 2 * scale), bbox.height);
    const width = ctx.measureText(label).width + 8 * scale;
    const start = Math.max(Math.min(left, bbox.left + bbox.width - width), bbox.left);
    const row = [...rowEnds, 0].findIndex((end) => end <= start);
    rowEnds[row] = start + width;
    ctx.fillStyle = ink;
    ctx.fillText(label, start + 4 * scale, bbox.top + (4 + 14 * row) * scale);
  }
  ctx.restore();
}

function overDays(figure, { days, lines, bands }) {
  const inYears = (from, to) => to - from > 4 * 365 * SECONDS_A_DAY;
  const space = (plot, axis, from, to) => (inYears(from, to) ? 44 : 72);
  const incrs = (plot, axis, from, to) => daySteps(inYears(from, to) ? 365 : 1);
  return {
    data: [days.map((each) => each * SECONDS_A_DAY), ...lines.map((line) => line.values)],
    axis: { values: dayTicks, space, incrs },
    name: (at) => day(at, { dateStyle: "medium" }),
    series: lines.map((line) => lineSeries(figure, line)),
    options: { hooks: { drawAxes: [(plot) => drawBands(figure, plot, bands)] } },
  };
}

function stackedBars(figure, { labels, lines }) {
  const [above, below] = [labels.map(() => 0), labels.map(() => 0)];
  const stack = lines.map(({ values }) => {
    const feet = values.map((value, at) => (value < 0 ? below : above)[at]);
    const heads = values.map((value, at) => (value ? ((value < 0 ? below : above)[at] += value) : null));
    return { feet, heads };
  });
  const series = lines.map(({ look, colour: name, values }, index) => {
    const [up, down] = (name === "signed" ? ["up", "down"] : [name, name]).map((each) => colour(figure, each));
    const colours = { unit: 3, values: () => values.map((value) => (value < 0 ? down : up)) };
    const ends = { y0: { unit: 1, values: () => stack[index].feet }, y1: { unit: 1, values: () => stack[index].heads } };
    const disp = look === "hollow" ? ends : { ...ends, fill: colours, stroke: colours };
    const paths = uPlot.paths.bars({ size: [0.72, 56], disp });
    return { stroke: up, fill: look === "hollow" ? colour(figure, "fill") : up, width: 1, paths, points: { show: false } };
  });
  const range = () => uPlot.rangeNum(Math.min(...below), Math.max(...above), 0.1, true);
  return {
    data: [labels.map((label, at) => at), ...stack.map(({ heads }) => heads)],
    axis: { values: (plot, ticks) => ticks.map((at) => labels[at] ?? ""), space: 14 + 7 * widest(labels), incrs: [1, 2, 3, 6, 12, 24, 60, 120, 240, 600] },
    name: (at) => labels[at],
    series,
    options: {
      scales: { x: { time: false, range: [-0.5, labels.length - 0.5] }, y: { range } },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
    },
  };
}

function widest(texts) {
  return Math.max(0, ...(texts ?? []).map((text) => text.length));
}

function draw(figure) {
  const chart = JSON.parse(figure.dataset.chart);
  const { lines, places, unit, veiled } = chart;
  const kind = (chart.labels ? stackedBars : overDays)(figure, chart);
  const style = getComputedStyle(figure);
  const axis = { stroke: colour(figure, "text"), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  const reading = (amount) => (amount == null ? "" : veiled ? HIDDEN : number(amount, places) + unit);
  const options = {
    width: figure.clientWidth,
    height: parseFloat(style.getPropertyValue("--chart-height")),
    padding: [10, 26, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    cursor: { y: false },
    legend: { markers: { fill: (plot, index) => (HOLLOW.includes(lines[index - 1].look) ? null : kind.series[index - 1].stroke) } },
    axes: [
      { ...axis, ...kind.axis, size: 30, grid: { show: false } },
      {
        ...axis,
        values: (plot, ticks, axis, space, step) => (veiled ? ticks.map(() => "") : valueTicks(ticks, step, unit)),
        space: 34,
        size: (plot, ticks) => 14 + 7.2 * widest(ticks),
        grid: { stroke: colour(figure, "grid"), width: 1 },
      },
    ],
    series: [
      { label: " ", value: (plot, at) => (at == null ? "" : kind.name(at)) },
      ...lines.map(({ label, values }, index) => ({ label, value: (plot, drawn, series, at) => reading(values[at]), ...kind.series[index] })),
    ],
    ...kind.options,
  };
  plots.set(figure, new uPlot(options, kind.data, figure));
  resizer.observe(figure);
}

// uPlot takes 30 days as a calendar month, and 365 as a year.
function daySteps(least) {
  const steps = [1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 3650, 9125];
  return steps.filter((days) => days >= least).map((days) => days * SECONDS_A_DAY);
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
document.addEventListener("transitionend", ({ target }) => plots.has(target) && drawAll({ anew: true }));
matchMedia("print").addEventListener("change", () => drawAll({ anew: true }));
drawAll();
