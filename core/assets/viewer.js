// The interactive view around the drawings: layer switches, zoom, a card per sentence, and printing.

const LAYERS = {
  pos: ["词性", "Tags"],
  ner: ["实体", "Entities"],
  dep: ["句法", "Syntax"],
  sdp: ["语义图", "Graph"],
  srl: ["角色", "Roles"],
};
const CARDS_AT_A_TIME = 200;
const NEAR_SCREEN = { rootMargin: "600px" };
const MOST_WORDS = 100; // in a drawing; a longer sentence is drawn in parts
const MOST_WORDS_ON_PAPER = 20;
const MOST_CARDS_ON_PAPER = 2000;
const ZOOMS = [0.25, 0.35, 0.5, 0.65, 0.8, 1, 1.25, 1.6, 2, 3, 4, 6, 8];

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

/** Each card's sentence, or part of one, and its number. */
function* cardContents(documents) {
  let number = 0;
  for (const sentence of sentencesOf(documents)) {
    const parts = partsOf(sentence, MOST_WORDS);
    number++;
    yield* parts.map((part, at) => [part, parts.length > 1 ? `${number}.${at + 1}` : `${number}`]);
  }
}

// Cards

function download(file, name) {
  const link = html("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // some browsers read it only after asking the user
}

/** One sentence: its text, its export buttons and a drawing that exists only while it is near the screen. */
class Card {
  place = null; // the word in the middle of a drawing that is scrolled sideways, and where it is

  constructor(sentence, number, shown) {
    Object.assign(this, { sentence, number, shown });
    this.figure = html("div", { className: "nltp-figure", role: "group", ariaLabel: sentence.text });
    this.paper = html("div", { className: "nltp-paper" });
    const heading = html("div", { className: "nltp-heading" }, [
      html("span", { className: "nltp-number" }, [number]),
      html("span", { className: "nltp-text" }, [sentence.text]),
      this.exportButton("SVG", toSvgFile),
      this.exportButton("PNG", toPngFile),
    ]);
    this.node = html("div", { className: "nltp-card" }, [heading, this.figure, this.paper]);
  }

  exportButton(format, toFile) {
    const onclick = async () => {
      if (!this.figure.firstChild) this.draw();
      clearLights(this.figure);
      download(await toFile(this.figure.firstChild), `sentence-${this.number}.${format.toLowerCase()}`);
    };
    return html("button", { type: "button", title: `保存为 ${format} · Save as ${format}`, onclick }, [format]);
  }

  /** How far right of the figure's middle each word is. */
  wordOffsets() {
    const middle = (node) => node.getBoundingClientRect().left + node.getBoundingClientRect().width / 2;
    return [...this.figure.querySelectorAll("[data-word]")].map((word) => middle(word) - middle(this.figure));
  }

  notePlace() {
    const offsets = this.figure.scrollLeft ? this.wordOffsets() : [];
    const distances = offsets.map(Math.abs);
    const word = distances.indexOf(Math.min(...distances));
    this.place = word < 0 ? null : { word, offset: offsets[word] };
  }

  restorePlace() {
    if (this.place) this.figure.scrollLeft += this.wordOffsets()[this.place.word] - this.place.offset;
  }

  draw() {
    const drawing = drawSentence(this.sentence, this.shown);
    addStops(drawing);
    this.figure.replaceChildren(drawing);
    this.figure.style.height = "";
  }

  /** Keeps the height, so that the page does not jump. */
  erase() {
    if (!this.figure.firstChild) return;
    this.notePlace();
    this.figure.style.height = `${this.figure.offsetHeight}px`;
    this.figure.replaceChildren();
  }

  /** Paper does not scroll, so it gets shorter parts, one under another. */
  drawForPaper() {
    const parts = partsOf(this.sentence, MOST_WORDS_ON_PAPER);
    this.paper.replaceChildren(...parts.map((part) => drawSentence(part, this.shown)));
  }
}

/** Fills `root`, an element of class nltp whose `data-scheme` may name the scheme, with a view. */
class Viewer {
  shown = new Set(Object.keys(LAYERS));
  cards = new Map(); // by their elements
  drawn = new Set();
  pending = [].values();
  zoom = ZOOMS.indexOf(1);
  switches = new Map(Object.keys(LAYERS).map((layer) => [layer, this.layerSwitch(layer)]));
  toolbar = html("div", { className: "nltp-toolbar", hidden: true }, [...this.switches.values(), this.zoomButtons()]);
  list = html("div", { className: "nltp-list" });
  end = html("div", { className: "nltp-end" });
  cardWatcher = new IntersectionObserver((entries) => entries.forEach((entry) => this.update(entry)), NEAR_SCREEN);
  endWatcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.addCards(), NEAR_SCREEN);

  /** `labels` is the content of labels.json. */
  constructor(root, labels) {
    this.glossary = new Glossary(labels, root.dataset.scheme);
    this.inspector = new Inspector(root, this.glossary);
    root.replaceChildren(this.toolbar, this.list, this.inspector.tip);
    addEventListener("beforeprint", () => root.isConnected && this.drawForPaper());
    addEventListener("afterprint", () => this.clearPaper());
  }

  /** Replaces what is on view with an iterable of documents. The switches and the zoom keep their state. */
  show(documents) {
    this.inspector.clear();
    this.cardWatcher.disconnect();
    this.cards.clear();
    this.drawn.clear();
    for (const button of this.switches.values()) button.hidden = true;
    this.pending = cardContents(documents);
    this.list.replaceChildren(this.end);
    this.addCards();
    this.toolbar.hidden = !this.cards.size;
    this.end.textContent = this.cards.size ? "" : "没有句子 · No sentences";
  }

  /** Returns whether there may be more. */
  addCards() {
    this.endWatcher.disconnect();
    for (let count = 0; count < CARDS_AT_A_TIME; count++) {
      const { value, done } = this.pending.next();
      if (done) return false;
      const card = new Card(...value, this.shown);
      this.cards.set(card.node, card);
      this.end.before(card.node);
      this.cardWatcher.observe(card.node);
      this.glossary.note(card.sentence);
      for (const layer of layersOf(card.sentence)) this.switches.get(layer).hidden = false;
    }
    this.endWatcher.observe(this.end);
    return true;
  }

  update({ target, isIntersecting }) {
    const card = this.cards.get(target);
    if (!card) return; // a late report about a card that show() has replaced
    if (isIntersecting && !this.drawn.has(card)) {
      card.draw();
      card.restorePlace();
      this.drawn.add(card);
    } else if (!isIntersecting) {
      card.erase();
      this.drawn.delete(card);
    }
  }

  drawForPaper() {
    while (this.cards.size <= MOST_CARDS_ON_PAPER && this.addCards());
    const cards = [...this.cards.values()];
    for (const card of cards.slice(0, MOST_CARDS_ON_PAPER)) card.drawForPaper();
    const most = MOST_CARDS_ON_PAPER;
    this.end.dataset.note = cards.length > most ? `只打印前 ${most} 幅图 · Only the first ${most} are printed` : "";
  }

  clearPaper() {
    for (const card of this.cards.values()) card.paper.replaceChildren();
  }

  /** Makes a change to the drawings' sizes, and scrolls so that the reader still sees the same words. */
  keepingPlace(change) {
    const boxOf = (card) => card.node.getBoundingClientRect();
    const edge = Math.max(0, this.toolbar.getBoundingClientRect().bottom);
    const card = [...this.cards.values()].find((card) => this.drawn.has(card) && boxOf(card).bottom > edge);
    const share = card ? Math.max(0, edge - boxOf(card).top) / boxOf(card).height : 0;
    const level = () => (card ? boxOf(card).top + share * boxOf(card).height : 0);
    const before = level();
    this.inspector.clear();
    for (const each of this.drawn) each.notePlace();
    change();
    for (const each of this.drawn) each.restorePlace();
    this.list.scrollBy(0, level() - before); // which scrolls only inside a notebook
    scrollBy(0, level() - before);
  }

  layerSwitch(layer) {
    const [zh, en] = LAYERS[layer];
    const properties = { type: "button", className: `nltp-switch nltp-${layer}`, ariaPressed: "true", hidden: true };
    const button = html("button", properties, [zh, " ", english(en)]);
    button.onclick = () => {
      if (!this.shown.delete(layer)) this.shown.add(layer);
      button.ariaPressed = this.shown.has(layer);
      this.keepingPlace(() => this.drawn.forEach((card) => card.draw()));
    };
    return button;
  }

  zoomButtons() {
    const setZoom = (zoom) => {
      this.zoom = Math.max(0, Math.min(zoom, ZOOMS.length - 1));
      this.list.style.setProperty("--nltp-zoom", ZOOMS[this.zoom]);
    };
    const button = (properties, children, change) =>
      html("button", { type: "button", onclick: () => this.keepingPlace(change), ...properties }, children);
    const step = (sign, name, steps) =>
      button({ title: name, ariaLabel: name }, [sign], () => setZoom(this.zoom + steps));
    const fit = button({ ariaPressed: "false" }, ["适应宽度 ", english("Fit")], () => {
      // After a zoom, the button first brings back the fit that it shows.
      const isZoomed = ZOOMS[this.zoom] !== 1;
      fit.ariaPressed = this.list.classList.toggle("nltp-fit", isZoomed || fit.ariaPressed === "false");
      setZoom(ZOOMS.indexOf(1));
    });
    return html("div", { className: "nltp-zoom" }, [step("−", "缩小 Zoom out", -1), fit, step("+", "放大 Zoom in", 1)]);
  }
}
