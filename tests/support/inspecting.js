// The half of inspecting.py that runs in the page.

window.inspect = (() => {
  const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
  const REPEATS = "tbody tr:nth-child(n + 6), option:nth-child(n + 6), main:has(#item_editor) #plugin_portfolio";

  async function serious(context, options) {
    const { violations } = await axe.run(context, { resultTypes: ["violations"], preload: false, ...options });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes: [node] }) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`);
  }

  function sidewaysScroll() {
    const excess = document.documentElement.scrollWidth - innerWidth;
    return excess > 0 ? [`${excess} px wider than ${innerWidth} px`] : [];
  }

  // Chromium has no quick way to an alternate style sheet, so each is linked anew as a plain one.
  async function switchableSheets() {
    const published = [...document.querySelectorAll("link[title]")];
    // Layouts go first, as in each theme.
    const hrefs = [...new Set(published.map((link) => link.href))].sort((a, b) => a.endsWith("theme.css") - b.endsWith("theme.css"));
    const links = new Map(hrefs.map((href) => [href, document.createElement("link")]));
    await Promise.all([...links].map(([href, link]) => new Promise((onload, onerror) => {
      document.head.append(Object.assign(link, { rel: "stylesheet", media: "not all", href, onload, onerror }));
    })));
    for (const link of published) link.remove();
    return [published, [...links.values()]];
  }

  // Each theme in turn, and one that follows the system both in light and in dark.
  function* themes(published, links) {
    const root = document.documentElement;
    for (const [title, own] of Map.groupBy(published, (link) => link.title)) {
      for (const link of links) {
        const media = own.some(({ href }) => href === link.href) ? "all" : "not all";
        if (link.media !== media) link.media = media;
      }
      root.style.colorScheme = "";
      for (const scheme of getComputedStyle(root).colorScheme.split(" ")) {
        if (scheme === "normal") throw new Error(`the theme ${title} is not applied`);
        root.style.colorScheme = scheme;
        yield `${title} (${scheme})`;
      }
    }
  }

  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  // The elements with text, by how it is coloured, sized and backed.
  function byLook() {
    const grounds = new Map([[null, ""]]);
    const ground = (element) => {
      if (!grounds.has(element)) {
        const { backgroundColor, opacity } = getComputedStyle(element);
        const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
        grounds.set(element, (isClear ? "" : backgroundColor + opacity) + ground(element.parentElement));
      }
      return grounds.get(element);
    };
    const written = [...document.body.querySelectorAll("*")].filter((each) => hasText(each) && each.checkVisibility());
    return Map.groupBy(written, (element) => {
      const { color, fontSize, textDecorationLine } = getComputedStyle(element);
      const isInProse = element.matches("a") && hasText(element.parentElement);
      return [color, parseFloat(fontSize) > 18, isInProse && textDecorationLine, ground(element)].join();
    });
  }

  async function inEachTheme(sheets, seen) {
    const found = [];
    for (const theme of themes(...sheets)) {
      found.push(...sidewaysScroll().map((each) => `${theme}: ${each}`));
      const unseen = [...byLook()].filter(([look]) => !seen.includes(look));
      if (!unseen.length) continue;
      seen.push(...unseen.map(([look]) => look));
      const samples = unseen.flatMap(([, elements]) => elements.slice(0, 2));
      found.push(...(await serious(samples, { runOnly: COLOUR_RULES })).map((each) => `${theme}: ${each}`));
    }
    return found;
  }

  const kindOf = (element) => [element.parentElement, element].map((each) => `${each.tagName}.${each.classList}`).join(" ");
  const rules = Object.fromEntries(COLOUR_RULES.map((rule) => [rule, { enabled: false }]));
  let sheets, hiddenOnPhones;

  return {
    async narrow(seen) {
      hiddenOnPhones = [...document.body.querySelectorAll("*")].filter((each) => !each.checkVisibility());
      sheets = await switchableSheets();
      const found = await inEachTheme(sheets, seen);
      for (const repeat of document.querySelectorAll(REPEATS)) repeat.remove();
      return [[...found, ...(await serious(document, { rules }))], seen];
    },

    // Only what a phone does not show is left to judge, and that where it first appears.
    async wide(seen) {
      const revealed = hiddenOnPhones.filter((each) => each.checkVisibility() && !seen.includes(kindOf(each)));
      if (!revealed.length) return [sidewaysScroll(), seen];
      seen.push(...new Set(revealed.map(kindOf)));
      return [[...(await inEachTheme(sheets, seen)), ...(await serious(revealed, { rules }))], seen];
    },
  };
})();
