// Draws one sentence of the document JSON as SVG, and turns a drawing into a file.
// From the top: the dependency tree, words, tags, entities, the semantic graph, each predicate's roles.

const FONT_FAMILY =
  'system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC", sans-serif';
const FONTS = {
  word: { size: 18, weight: 400 },
  tag: { size: 12, weight: 400 },
  label: { size: 10.5, weight: 600 },
  role: { size: 13, weight: 400 },
};
const MARGIN = 16;
const WORD_HEIGHT = 28;
const TAG_HEIGHT = 18;
const LABEL_HEIGHT = 16;
const LEVEL_HEIGHT = 21;
const ROLE_HEIGHT = 22;
const ARROW_LENGTH = 6;
const CORNER = 7;
const HUES = new Map([
  ...Object.entries({ Nh: 340, Ni: 30, Ns: 150, Title: 305, Product: 55, Work: 272 }),
  ...Object.entries({ Time: 208, Duration: 183, Money: 95, Percent: 240, Quantity: 8 }),
  ...Object.entries({ A0: 205, A1: 25, A2: 140, A3: 320, A4: 55 }),
]);
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font.weight} ${font.size}px ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

function labelWidth(label) {
  return Math.ceil(textWidth(label, FONTS.label)) + 10;
}

/** A label always has the same colour, including one that only a user's own model knows. */
function hueOf(label) {
  if (label.startsWith("ARGM")) return 255;
  return HUES.get(label) ?? [...label].reduce((hue, character) => (hue * 47 + character.codePointAt(0)) % 360, 0);
}

// Children are appended as nodes or as text, never parsed: that is what keeps markup in the input harmless.
function svg(name, attributes, children = []) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    node.setAttribute(key, typeof value === "number" ? Math.round(value * 100) / 100 : value);
  }
  for (const child of children) node.append(child);
  return node;
}

function tinted(node, label) {
  node.classList.add("nltp-tinted");
  node.style.setProperty("--nltp-hue", hueOf(label));
  return node;
}

// The baseline is computed because vector editors disagree about dominant-baseline.
function centredText(text, font, x, y) {
  return svg("text", { x, y: y + font.size * 0.36, "font-size": font.size, "font-weight": font.weight }, [text]);
}

function box(left, right, y, height, rx, attributes = {}) {
  return svg("rect", { x: left, y: y - height / 2, width: right - left, height, rx, ...attributes });
}

/** The viewer explains any element that has `data-layer` and `data-label`. */
function drawLabel(layer, label, x, y, { caption = label, width = labelWidth(caption), font = FONTS.label } = {}) {
  return svg("g", { class: "nltp-label", "data-layer": layer, "data-label": label }, [
    box(x - width / 2, x + width / 2, y, LABEL_HEIGHT, 5),
    centredText(caption, font, x, y),
  ]);
}

/** A label names its head or predicate if that is drawn in another part of the sentence. */
function captionOf(label, remote) {
  return remote === undefined ? label : `${label} ← ${remote}`;
}

/** Gives links their captions and widths. A word's links from outside the drawing share one stalk. */
function measureLinks(links) {
  const stalks = Map.groupBy(links.filter(({ head }) => head === null), ({ dependent }) => dependent);
  return links.flatMap((link) => {
    const shared = link.head === null ? stalks.get(link.dependent) : [link];
    const caption = shared.map(({ label, remote }) => captionOf(label, remote)).join(", ");
    return link === shared[0] ? [{ ...link, caption, width: labelWidth(caption) }] : [];
  });
}

/** The part of a sentence that the `shown` layers draw. A hidden layer and an absent one both come out empty. */
function selectLayers(sentence, shown) {
  const { words } = sentence;
  const select = (layer, items = []) => (shown.has(layer) ? items : []);
  const tree = words.map(({ head, deprel, remote }, dependent) => ({ dependent, head, label: deprel, remote }));
  return {
    words,
    tags: select("pos", words[0]?.pos === undefined ? [] : words.map((word) => word.pos)),
    entities: select("ner", sentence.entities),
    tree: select("dep", words[0]?.deprel === undefined ? [] : tree),
    graph: select("sdp", sentence.edges),
    frames: select("srl", sentence.frames),
  };
}

/** The width that each word needs for its text, its tag and its share of the labels that span it. */
function wordWidths({ words, tags, entities, frames }) {
  const widths = words.map((word) => textWidth(word.text, FONTS.word) + 8);
  tags.forEach((tag, word) => (widths[word] = Math.max(widths[word], textWidth(tag, FONTS.tag) + 8)));
  const roles = frames.flatMap(({ remote, arguments: spans }) => spans.map((span) => ({ ...span, remote })));
  for (const span of [...entities, ...roles]) {
    const [first, end] = span.words;
    const share = labelWidth(captionOf(span.label, span.remote)) / (end - first);
    for (let word = first; word < end; word++) widths[word] = Math.max(widths[word], share);
  }
  return widths;
}

// Each band below is `{height, draw(top)}`, so that drawSentence can stack whichever ones have content.

/** `direction` is -1 for arcs that rise from the words and 1 for arcs that hang under them. */
function arcBand(layer, plan, columns, direction) {
  const height = plan.levels && plan.levels * LEVEL_HEIGHT + LABEL_HEIGHT / 2 + ARROW_LENGTH;
  const draw = (top) => {
    const base = direction < 0 ? top + height - 2 : top + 2;
    return plan.arcs.map((arc) => drawArc(layer, arc, columns, base, direction));
  };
  return { layer, height, draw };
}

function drawArc(layer, arc, columns, base, direction) {
  const y = base + direction * (arc.level * LEVEL_HEIGHT + 4);
  const xs = arc.legs.map((leg) => legX(leg, columns));
  const [tip, tail] = arc.dependent === arc.left ? xs : xs.reverse();
  const neck = base + direction * ARROW_LENGTH;
  const turn = Math.sign(tip - tail) * CORNER;
  const bend = y - direction * CORNER;
  const line = isRoot(arc)
    ? `M${tip} ${y}V${neck}`
    : `M${tail} ${base}V${bend}Q${tail} ${y} ${tail + turn} ${y}H${tip - turn}Q${tip} ${y} ${tip} ${bend}V${neck}`;
  return svg("g", { class: "nltp-arc", "data-words": `${arc.left} ${arc.right}` }, [
    svg("path", { class: "nltp-line", d: line }),
    svg("path", { class: "nltp-arrow", d: `M${tip} ${base}L${tip - 3} ${neck}H${tip + 3}Z` }),
    drawLabel(layer, arc.label, labelX(arc, columns), y, { caption: arc.caption }),
  ]);
}

function wordBand({ words, entities }, columns) {
  const draw = (top) => {
    const y = top + WORD_HEIGHT / 2;
    const marks = entities.map((entity) => {
      const { left, right } = entityExtent(entity, words, columns);
      return tinted(box(left, right, y, WORD_HEIGHT - 2, 6, { class: "nltp-mark" }), entity.label);
    });
    const texts = words.map((word, index) =>
      svg("g", { class: "nltp-word", "data-word": index }, [
        box(columns[index].left, columns[index].right, y, WORD_HEIGHT - 2, 6),
        centredText(word.text, FONTS.word, columns[index].centre, y),
      ]),
    );
    return [...marks, ...texts];
  };
  return { layer: "seg", height: WORD_HEIGHT, draw };
}

function tagBand({ tags }, columns) {
  const draw = (top) =>
    tags.map((tag, word) => {
      const { left, centre, right } = columns[word];
      return drawLabel("pos", tag, centre, top + TAG_HEIGHT / 2, { width: right - left, font: FONTS.tag });
    });
  return { layer: "pos", height: tags.length && TAG_HEIGHT, draw };
}

/** An entity may begin or end inside a word, so its edges follow characters. Offsets count code points. */
function entityExtent(entity, words, columns) {
  const edge = (index, offset) => {
    const { text, start, end } = words[index];
    if (offset <= start) return columns[index].left;
    if (offset >= end) return columns[index].right;
    const before = [...text].slice(0, offset - start).join("");
    return columns[index].centre - textWidth(text, FONTS.word) / 2 + textWidth(before, FONTS.word);
  };
  return { left: edge(entity.words[0], entity.start), right: edge(entity.words[1] - 1, entity.end) };
}

function entityBand({ words, entities }, columns) {
  const rowHeight = LABEL_HEIGHT + 3;
  const bars = entities.map((entity) => {
    const { left, right } = entityExtent(entity, words, columns);
    const spare = Math.max(0, labelWidth(entity.label) - (right - left)) / 2;
    return { entity, left: left - spare, right: right + spare };
  });
  const draw = (top) =>
    bars.map(({ entity, left, right, row }) => {
      const bar = drawLabel("ner", entity.label, (left + right) / 2, top + (row + 0.5) * rowHeight, {
        width: right - left,
      });
      return Object.assign(tinted(bar, entity.label), { entity }); // for its explanation
    });
  return { layer: "ner", height: packRows(bars, 1) * rowHeight, draw };
}

/** A strip per predicate. Strips repeat their words, since the graph may put them far below the sentence. */
function roleBand({ words, frames }, columns) {
  const rowHeight = ROLE_HEIGHT + LABEL_HEIGHT + 10;
  const strips = frames.map((frame) => {
    const own = frame.predicate === null ? [] : [frame.predicate];
    const ends = [...own, ...frame.arguments.flatMap(({ words: [first, end] }) => [first, end - 1])];
    return { frame, left: columns[Math.min(...ends)].left, right: columns[Math.max(...ends)].right };
  });
  const draw = (top) =>
    strips.map((strip) => drawFrame(strip, words, columns, top + strip.row * rowHeight + 10 + ROLE_HEIGHT / 2));
  return { layer: "srl", height: packRows(strips, 3 * WORD_GAP) * rowHeight, draw };
}

function drawFrame({ frame, left, right }, words, columns, y) {
  const drawSpan = (kind, first, end) =>
    svg("g", { class: kind }, [
      box(columns[first].left, columns[end - 1].right, y, ROLE_HEIGHT, 6),
      ...words.slice(first, end).map((word, at) => centredText(word.text, FONTS.role, columns[first + at].centre, y)),
    ]);
  const drawArgument = ({ label, words: [first, end] }) => {
    const caption = captionOf(label, frame.remote);
    const x = columns[first].left + labelWidth(caption) / 2;
    const name = drawLabel("srl", label, x, y + (ROLE_HEIGHT + LABEL_HEIGHT) / 2, { caption });
    return tinted(svg("g", {}, [drawSpan("nltp-argument", first, end), name]), label);
  };
  const isHere = frame.predicate !== null;
  return svg("g", { class: "nltp-frame", ...(isHere && { "data-words": frame.predicate }) }, [
    svg("path", { class: "nltp-thread", d: `M${left} ${y}H${right}` }),
    ...frame.arguments.map(drawArgument),
    ...(isHere ? [drawSpan("nltp-predicate", frame.predicate, frame.predicate + 1)] : []),
  ]);
}

/** Draws the layers named in the set `shown`, out of pos, ner, dep, sdp and srl. */
function drawSentence(sentence, shown) {
  const parts = selectLayers(sentence, shown);
  const [tree, graph] = [parts.tree, parts.graph].map((links) => planArcs(measureLinks(links), parts.words.length));
  const columns = placeColumns(wordWidths(parts), [tree, graph], MARGIN);
  const bands = [
    arcBand("dep", tree, columns, -1),
    wordBand(parts, columns),
    tagBand(parts, columns),
    entityBand(parts, columns),
    arcBand("sdp", graph, columns, 1),
    roleBand(parts, columns),
  ];
  const groups = [];
  let top = MARGIN;
  for (const band of bands.filter(({ height }) => height > 0)) {
    groups.push(svg("g", { class: `nltp-${band.layer}` }, band.draw(top)));
    top += band.height;
  }
  const size = { width: Math.ceil((columns.at(-1)?.right ?? 0) + MARGIN), height: top + MARGIN };
  const type = { "font-family": FONT_FAMILY, "text-anchor": "middle", "xml:lang": "zh" };
  const viewBox = `0 0 ${size.width} ${size.height}`;
  const drawing = svg("svg", { class: "nltp-drawing", viewBox, ...size, ...type }, groups);
  drawing.style.setProperty("--nltp-width", `${size.width}px`);
  return drawing;
}

/** An SVG file that needs no style sheet: the colours that `drawing` has on the page become attributes. */
function toSvgFile(drawing) {
  const copy = drawing.cloneNode(true);
  const shapes = (root) => root.querySelectorAll("rect, path, text");
  const copies = shapes(copy);
  shapes(drawing).forEach((shape, index) => {
    const style = getComputedStyle(shape);
    for (const name of ["fill", "stroke"]) copies[index].setAttribute(name, style.getPropertyValue(name));
    copies[index].setAttribute("stroke-width", parseFloat(style.strokeWidth));
  });
  copy.prepend(svg("rect", { width: "100%", height: "100%", fill: getComputedStyle(drawing).backgroundColor }));
  for (const stop of copy.querySelectorAll("[tabindex]")) stop.removeAttribute("tabindex");
  const source = new XMLSerializer().serializeToString(copy).replace(NOT_IN_XML, "\ufffd");
  return new Blob([source], { type: "image/svg+xml" });
}

async function toPngFile(drawing) {
  const image = new Image();
  image.src = URL.createObjectURL(toSvgFile(drawing));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  // Twice the size for sharp text, but within the smallest canvas limits among browsers.
  const { width, height } = image;
  const scale = Math.min(2, 16000 / Math.max(width, height), Math.sqrt(16e6 / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}
