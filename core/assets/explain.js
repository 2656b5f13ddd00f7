// What a word or a label shows when it is pointed at, tapped or reached by keyboard: lighting and an explanation.

const UNKNOWN_LABEL = { zh: "此模型自定义的标签", en: "a label of this model's own" };
const ENTITY_FIELDS = {
  value: ["值", "value"],
  low: ["下限", "low"],
  high: ["上限", "high"],
  unit: ["单位", "unit"],
  per: ["每", "per"],
  date: ["日期", "date"],
  approximate: ["约数", "approximate"],
};
const STOPS = "[data-word], [data-label]";

function html(name, properties = {}, children = []) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

function english(text) {
  return html("span", { className: "nltp-english", lang: "en" }, [text]);
}

// Explanations

/** A label's entry in one scheme's table, allowing for a prefix (rAGT) or a subtype (nmod:poss, A0-PSR). */
function lookUp(label, table, prefixes = {}) {
  const find = (entries, key) => (Object.hasOwn(entries, key) ? entries[key] : undefined);
  const entry = find(table, label) ?? find(table, label.replace(/[:-][^:-]+$/, ""));
  const [prefix, role] = [find(prefixes, label[0]), find(table, label.slice(1))];
  if (entry || !prefix || !role) return entry;
  return { zh: `${role.zh}；${prefix.zh}`, en: `${role.en}; ${prefix.en}`, example: prefix.example };
}

/**
 * What labels mean. `labels` is the content of labels.json. Schemes disagree (nt is a time in one and an organisation
 * in another), so if the `scheme` is not given, the labels seen so far decide. A tie gives every distinct meaning.
 */
class Glossary {
  constructor(labels, scheme) {
    Object.assign(this, { labels, scheme });
    this.seen = { pos: new Set(), dep: new Set() };
  }

  note({ words }) {
    for (const { pos, deprel } of words) {
      if (pos) this.seen.pos.add(pos);
      if (deprel) this.seen.dep.add(deprel);
    }
  }

  meaning(scheme, layer, label) {
    const tables = new Map(Object.entries(this.labels.layers[layer]));
    const table = tables.get(scheme) ?? tables.get(this.labels.extends[scheme]) ?? {};
    return lookUp(label, table, this.labels.prefixes[layer]);
  }

  fit(scheme) {
    const known = ([layer, labels]) => [...labels].filter((label) => this.meaning(scheme, layer, label));
    return Object.entries(this.seen).flatMap(known).length;
  }

  meanings(layer, label) {
    const own = this.meaning(this.scheme, layer, label);
    if (own) return [own];
    const candidates = Object.keys(this.labels.layers[layer]).flatMap((scheme) => {
      const meaning = this.meaning(scheme, layer, label);
      return meaning ? [{ ...meaning, scheme, fit: this.fit(scheme) }] : [];
    });
    const bestFit = largest(candidates.map(({ fit }) => fit));
    const best = candidates.filter(({ fit }) => fit === bestFit);
    const distinct = best.filter(({ en }, index) => best.findIndex((other) => other.en === en) === index);
    return distinct.length ? distinct : [UNKNOWN_LABEL];
  }
}

function entityFields(entity) {
  const rows = Object.entries(ENTITY_FIELDS).flatMap(([field, [zh, en]]) => {
    const value = entity?.[field] ?? false;
    if (value === false) return [];
    return [html("dt", {}, [zh, " ", english(en)]), html("dd", {}, [value === true ? "是 yes" : String(value)])];
  });
  return rows.length ? [html("dl", {}, rows)] : [];
}

function explain(node, glossary) {
  const { layer, label } = node.dataset;
  const meanings = glossary.meanings(layer, label);
  return meanings.map(({ zh, en, example, scheme }) =>
    html("div", {}, [
      html("div", {}, [html("b", {}, [meanings.length > 1 ? `${label} (${scheme})` : label]), " ", zh]),
      english(en),
      ...entityFields(node.entity),
      ...(example ? [html("div", { className: "nltp-example" }, [example])] : []),
    ]),
  );
}

/** Puts the tip over its label, or under it if there is no room or it would hide an entity, and within the sides. */
function placeTip(tip, label, root) {
  tip.style.left = "0"; // or its last position would squeeze it while it is measured
  const [own, anchor, view] = [tip, label, root].map((node) => node.getBoundingClientRect());
  const left = anchor.left + anchor.width / 2 - own.width / 2 - view.left;
  const above = anchor.top - own.height - 8;
  tip.style.left = `${Math.max(4, Math.min(left, view.width - own.width - 4))}px`;
  const below = anchor.bottom + 8;
  const isBelow = above < Math.max(0, view.top) || (label.entity && below + own.height <= innerHeight);
  tip.style.top = `${(isBelow ? below : above) - view.top}px`;
}

// Lighting

function clearLights(root) {
  for (const node of root.querySelectorAll(".nltp-lit")) node.classList.remove("nltp-lit");
}

/** A word lights its arcs and its frame; an arc or a frame lights itself. Both light the words that they join. */
function light(target) {
  const source = target.closest("[data-word], [data-words]");
  if (!source) return;
  const drawing = source.ownerSVGElement;
  const { word } = source.dataset;
  const links = word === undefined ? [source] : [...drawing.querySelectorAll(`[data-words~="${word}"]`)];
  const indices = links.flatMap((link) => link.dataset.words.split(" "));
  const words = indices.map((index) => drawing.querySelector(`[data-word="${index}"]`));
  for (const node of [drawing, source, ...links, ...words]) node.classList.add("nltp-lit");
}

// The keyboard

/** Makes a drawing one stop for Tab, inside which the arrow keys move. */
function addStops(drawing) {
  for (const node of drawing.querySelectorAll(STOPS)) {
    Object.assign(node, { tabIndex: -1, role: "img", ariaLabel: node.textContent });
  }
  const first = drawing.querySelector("[data-label]") ?? drawing.querySelector(STOPS);
  if (first) first.tabIndex = 0;
}

/** Left and right go along a layer, and up and down to the nearest stop of the next one. */
function stopAfter(node, key) {
  const centre = (stop) => stop.getBBox().x + stop.getBBox().width / 2;
  const rows = [...node.ownerSVGElement.children].map((band) => [...band.querySelectorAll(STOPS)]);
  const at = rows.findIndex((row) => row.includes(node));
  if (key === "ArrowUp" || key === "ArrowDown") {
    const others = key === "ArrowUp" ? rows.slice(0, at).reverse() : rows.slice(at + 1);
    const distance = (stop) => Math.abs(centre(stop) - centre(node));
    return others.find((row) => row.length)?.sort((a, b) => distance(a) - distance(b))[0];
  }
  const row = rows[at].sort((a, b) => centre(a) - centre(b));
  const index = row.indexOf(node);
  return row[{ ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: row.length - 1 }[key]];
}

/** Lights and explains what the pointer, a finger or the keyboard is on inside `root`. */
class Inspector {
  tip = html("div", { className: "nltp-tip", role: "tooltip", hidden: true });
  label = null;

  constructor(root, glossary) {
    Object.assign(this, { root, glossary });
    const show = ({ target }) => this.show(target);
    const clear = () => this.clear();
    // A finger enters at the start of every swipe and leaves as it lifts, so touch acts on taps alone.
    const unlessTouch = (handle) => (event) => event.pointerType === "touch" || handle(event);
    // A drawing that the keyboard scrolls passes under a resting pointer, which is not pointing.
    root.addEventListener("pointermove", unlessTouch((event) => event.target === this.target || show(event)));
    root.addEventListener("pointerleave", unlessTouch(clear));
    document.addEventListener("pointerup", ({ pointerType }) => pointerType === "touch" && clear());
    root.addEventListener("click", show);
    root.addEventListener("focusin", show);
    root.addEventListener("focusout", clear);
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("scroll", () => this.follow(), { capture: true });
  }

  clear() {
    clearLights(this.root);
    if (this.label) this.label.ariaDescribedByElements = null;
    this.target = this.label = null;
    this.tip.hidden = true;
  }

  show(target) {
    this.clear();
    light(target);
    this.target = target;
    this.label = target.closest("[data-label]");
    if (!this.label) return;
    this.tip.replaceChildren(...explain(this.label, this.glossary));
    this.tip.hidden = false;
    this.label.ariaDescribedByElements = [this.tip];
    placeTip(this.tip, this.label, this.root);
  }

  /** The tip moves with a label that was just scrolled into view, and goes with one that is scrolled out. */
  follow() {
    if (!this.label) return;
    const own = this.label.getBoundingClientRect();
    const frames = [".nltp-figure", ".nltp-list"].map((name) => this.label.closest(name)?.getBoundingClientRect());
    const meets = (frame) =>
      frame && own.right > frame.left && own.left < frame.right && own.bottom > frame.top && own.top < frame.bottom;
    this.tip.hidden = !frames.every(meets);
    if (!this.tip.hidden) placeTip(this.tip, this.label, this.root);
  }

  press(event) {
    const { target, key } = event;
    if (key === "Escape") this.clear();
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    if (!isPlain || !target.matches(STOPS) || !/^(Arrow|Home$|End$)/.test(key)) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook would move to another cell
    const next = stopAfter(target, key);
    if (!next) return;
    for (const stop of target.ownerSVGElement.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
    next.tabIndex = 0;
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    next.focus({ preventScroll: true });
  }
}
