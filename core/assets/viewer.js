// The interactive view around the drawings: layer switches, a card per sentence, lighting and explanations.

const LAYERS = {
  pos: ["词性", "Tags"],
  ner: ["实体", "Entities"],
  dep: ["句法", "Syntax"],
  sdp: ["语义图", "Graph"],
  srl: ["角色", "Roles"],
};
const CARDS_AT_A_TIME = 200;
const NEAR_SCREEN = { rootMargin: "600px" };
const UNKNOWN_LABEL = { zh: "此模型自定义的标签", en: "a label of this model's own" };

function html(name, properties = {}, children = []) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

function english(text) {
  return html("span", { className: "nltp-english", lang: "en" }, [text]);
}

/** Parses JSON Lines on demand, so that a long page costs only as much as the reader scrolls through. */
function* parseLines(text) {
  for (const [line] of text.matchAll(/[^\n]+/g)) if (line.trim()) yield JSON.parse(line);
}

function* sentencesOf(documents) {
  for (const { text, sentences } of documents) {
    const characters = [...text]; // offsets count code points, which String.slice does not
    for (const sentence of sentences) {
      yield { ...sentence, text: characters.slice(sentence.start, sentence.end).join("") };
    }
  }
}

function layersOf({ words, entities, edges, frames }) {
  const content = { pos: words[0]?.pos, ner: entities, dep: words[0]?.deprel, sdp: edges, srl: frames };
  return Object.keys(LAYERS).filter((layer) => content[layer] !== undefined);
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
 * What a label can mean. Documents do not name their scheme and schemes disagree (nt is a time in one and an
 * organisation in another), so the sentence's other labels decide. A tie gives every distinct meaning.
 */
function meaningsOf(labels, layer, label, neighbours) {
  const candidates = Object.entries(labels.layers[layer]).flatMap(([scheme, table]) => {
    const meaning = (name) => lookUp(name, table, labels.prefixes[layer]);
    return meaning(label) ? [{ ...meaning(label), scheme, fit: neighbours.filter(meaning).length }] : [];
  });
  const bestFit = largest(candidates.map(({ fit }) => fit));
  const best = candidates.filter(({ fit }) => fit === bestFit);
  const distinct = best.filter(({ en }, index) => best.findIndex((other) => other.en === en) === index);
  return distinct.length ? distinct : [UNKNOWN_LABEL];
}

function explain(node, labels) {
  const { layer, label } = node.dataset;
  const neighbours = [...node.ownerSVGElement.querySelectorAll(`[data-layer=${layer}]`)];
  const meanings = meaningsOf(labels, layer, label, neighbours.map((other) => other.dataset.label));
  return meanings.map(({ zh, en, example, scheme }) =>
    html("div", {}, [
      html("div", {}, [html("b", {}, [meanings.length > 1 ? `${label} (${scheme})` : label]), " ", zh]),
      english(en),
      ...(example ? [html("div", { className: "nltp-example" }, [example])] : []),
    ]),
  );
}

/** Puts the tip over its label, or under it near the top of the view, and never beyond either side. */
function placeTip(tip, label, root) {
  tip.style.left = "0"; // or its last position would squeeze it while it is measured
  const [own, anchor, view] = [tip, label, root].map((node) => node.getBoundingClientRect());
  const left = anchor.left + anchor.width / 2 - own.width / 2 - view.left;
  const above = anchor.top - own.height - 8;
  tip.style.left = `${Math.max(4, Math.min(left, view.width - own.width - 4))}px`;
  tip.style.top = `${(above >= Math.max(0, view.top) ? above : anchor.bottom + 8) - view.top}px`;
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

function followPointer(root, tip, labels) {
  const clear = () => {
    clearLights(root);
    tip.hidden = true;
  };
  const point = ({ target }) => {
    clear();
    light(target);
    const label = target.closest("[data-label]");
    if (!label) return;
    tip.replaceChildren(...explain(label, labels));
    tip.hidden = false;
    placeTip(tip, label, root);
  };
  // A finger enters at the start of every swipe and leaves as it lifts, so touch acts on taps alone.
  const unlessTouch = (handle) => (event) => event.pointerType === "touch" || handle(event);
  root.addEventListener("pointerover", unlessTouch(point));
  root.addEventListener("pointerleave", unlessTouch(clear));
  root.addEventListener("click", point);
  root.addEventListener("scroll", () => (tip.hidden = true), { capture: true });
}

// Cards

function download(file, name) {
  const link = html("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // some browsers read it only after asking the user
}

/** One sentence: its text, its export buttons and a drawing that exists only while it is near the screen. */
class Card {
  constructor(sentence, number, shown) {
    Object.assign(this, { sentence, number, shown });
    this.figure = html("div", { className: "nltp-figure", tabIndex: 0, role: "img", ariaLabel: sentence.text });
    const heading = html("div", { className: "nltp-heading" }, [
      html("span", { className: "nltp-number" }, [number]),
      html("span", { className: "nltp-text" }, [sentence.text]),
      this.exportButton("SVG", toSvgFile),
      this.exportButton("PNG", toPngFile),
    ]);
    this.node = html("div", { className: "nltp-card" }, [heading, this.figure]);
  }

  exportButton(format, toFile) {
    const onclick = async () => {
      this.draw(); // afresh, so that the file has no lighting
      download(await toFile(this.figure.firstChild), `sentence-${this.number}.${format.toLowerCase()}`);
    };
    return html("button", { type: "button", title: `保存为 ${format} · Save as ${format}`, onclick }, [format]);
  }

  draw() {
    this.figure.replaceChildren(drawSentence(this.sentence, this.shown));
    this.figure.style.height = "";
  }

  /** Keeps the height, so that the page does not jump. */
  erase() {
    if (!this.figure.firstChild) return;
    this.figure.style.height = `${this.figure.offsetHeight}px`;
    this.figure.replaceChildren();
  }
}

/** Fills `root`, an element of class nltp, with a view. `labels` is the content of labels.json. */
class Viewer {
  shown = new Set(Object.keys(LAYERS));
  cards = new Map(); // by their elements
  drawn = new Set();
  switches = new Map(Object.keys(LAYERS).map((layer) => [layer, this.layerSwitch(layer)]));
  list = html("div", { className: "nltp-list" });
  end = html("div", { className: "nltp-end" });
  cardWatcher = new IntersectionObserver((entries) => entries.forEach((entry) => this.update(entry)), NEAR_SCREEN);
  endWatcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.addCards(), NEAR_SCREEN);

  constructor(root, labels) {
    const toolbar = html("div", { className: "nltp-toolbar" }, [...this.switches.values()]);
    const tip = html("div", { className: "nltp-tip", role: "tooltip", hidden: true });
    root.replaceChildren(toolbar, this.list, tip);
    followPointer(root, tip, labels);
  }

  /** Replaces what is on view with an iterable of documents. The layer switches keep their state. */
  show(documents) {
    this.cardWatcher.disconnect();
    this.cards.clear();
    this.drawn.clear();
    for (const button of this.switches.values()) button.hidden = true;
    this.pending = sentencesOf(documents);
    this.list.replaceChildren(this.end);
    this.addCards();
    this.end.textContent = this.cards.size ? "" : "没有句子 · No sentences";
  }

  addCards() {
    this.endWatcher.disconnect();
    for (let count = 0; count < CARDS_AT_A_TIME; count++) {
      const { value: sentence, done } = this.pending.next();
      if (done) return;
      const card = new Card(sentence, this.cards.size + 1, this.shown);
      this.cards.set(card.node, card);
      this.end.before(card.node);
      this.cardWatcher.observe(card.node);
      for (const layer of layersOf(sentence)) this.switches.get(layer).hidden = false;
    }
    this.endWatcher.observe(this.end);
  }

  update({ target, isIntersecting }) {
    const card = this.cards.get(target);
    if (!card) return; // a late report about a card that show() has replaced
    if (isIntersecting) {
      card.draw();
      this.drawn.add(card);
    } else {
      card.erase();
      this.drawn.delete(card);
    }
  }

  layerSwitch(layer) {
    const [zh, en] = LAYERS[layer];
    const properties = { type: "button", className: `nltp-switch nltp-${layer}`, ariaPressed: "true", hidden: true };
    const button = html("button", properties, [zh, " ", english(en)]);
    button.onclick = () => {
      if (!this.shown.delete(layer)) this.shown.add(layer);
      button.ariaPressed = this.shown.has(layer);
      for (const card of this.drawn) card.draw();
    };
    return button;
  }
}
