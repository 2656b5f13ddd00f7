// Geometry: where words, arcs and labels go so that nothing collides. It never touches the DOM.
//
// A page holds all the scripts of this folder inside one function, so their names stay private.

const WORD_GAP = 10;
const LEG_GAP = 7; // between the arcs that meet at one word
const LABEL_MARGIN = 7; // between an arc's label and the legs beside it
const LABEL_REACH = 90; // the most bare line between a label and the dependent's side of its slot

/**
 * Turns links `{head, dependent, width}`, where `width` is the label's, into flat-topped arcs.
 *
 * Each arc gains a `level`, its `legs` from left to right (a root has one), and the `slot` for its label.
 * Arcs that overlap never share a level and no leg passes through a slot, so a label touches only its own arc.
 */
function planArcs(links, wordCount) {
  const arcs = links.map((link) => {
    const head = link.head ?? link.dependent;
    return { ...link, left: Math.min(head, link.dependent), right: Math.max(head, link.dependent) };
  });
  const levels = assignLevels(arcs, wordCount);
  const legsByWord = assignLegs(arcs, wordCount);
  for (const arc of arcs) arc.slot = isRoot(arc) ? null : findSlot(arc, legsByWord);
  return { arcs, levels, legsByWord };
}

function isRoot(arc) {
  return arc.left === arc.right;
}

function largest(numbers) {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/** Stacks longer arcs over shorter ones, with the root over all. Returns the number of levels. */
function assignLevels(arcs, wordCount) {
  const skyline = new Array(wordCount).fill(0); // the top level over the gap after each word
  const shortestFirst = arcs.filter((arc) => !isRoot(arc)).sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const arc of shortestFirst) {
    arc.level = largest(skyline.slice(arc.left, arc.right)) + 1;
    skyline.fill(arc.level, arc.left, arc.right);
  }
  const rootLevel = largest(skyline) + 1;
  for (const arc of arcs.filter(isRoot)) arc.level = rootLevel;
  return largest(arcs.map((arc) => arc.level));
}

/** Spreads each word's legs about its centre, the tallest in the middle, so that nested arcs never cross. */
function assignLegs(arcs, wordCount) {
  const legsByWord = Array.from({ length: wordCount }, () => []);
  for (const arc of arcs) {
    const leg = (word, side) => ({ word, side, level: arc.level });
    arc.legs = isRoot(arc) ? [leg(arc.left, 0)] : [leg(arc.left, 1), leg(arc.right, -1)];
    for (const each of arc.legs) legsByWord[each.word].push(each);
  }
  for (const legs of legsByWord) {
    legs.sort((a, b) => a.side - b.side || a.side * (b.level - a.level));
    legs.forEach((leg, index) => (leg.offset = (index - (legs.length - 1) / 2) * LEG_GAP));
  }
  return legsByWord;
}

/** The two legs that bound the longest stretch of an arc that no other arc crosses. */
function findSlot(arc, legsByWord) {
  const passing = legsByWord.slice(arc.left + 1, arc.right).flat();
  const posts = [arc.legs[0], ...passing.filter((leg) => leg.level > arc.level), arc.legs[1]];
  const slots = posts.slice(1).map((to, index) => ({ from: posts[index], to }));
  if (arc.dependent === arc.right) slots.reverse(); // a tie goes to the slot nearest the dependent
  const length = (slot) => slot.to.word - slot.from.word;
  return slots.reduce((best, slot) => (length(slot) > length(best) ? slot : best));
}

/** Columns `{centre, left, right}` for words of the given widths, as tight as the plans' legs and labels allow. */
function placeColumns(wordWidths, plans, margin) {
  const widths = wordWidths.map((width, word) =>
    largest([width, ...plans.map((plan) => plan.legsByWord[word].length * LEG_GAP)]),
  );
  const arcsBySlotEnd = widths.map(() => []);
  for (const arc of plans.flatMap((plan) => plan.arcs)) {
    if (isRoot(arc)) widths[arc.left] = Math.max(widths[arc.left], arc.width + 2 * Math.abs(arc.legs[0].offset));
    else arcsBySlotEnd[arc.slot.to.word].push(arc);
  }
  const columns = [];
  widths.forEach((width, word) => {
    const start = word === 0 ? margin : columns[word - 1].right + WORD_GAP;
    const roomForLabels = arcsBySlotEnd[word].map(
      (arc) => legX(arc.slot.from, columns) + arc.width + 2 * LABEL_MARGIN - arc.slot.to.offset,
    );
    const centre = Math.ceil(largest([start + width / 2, ...roomForLabels]));
    columns.push({ centre, left: centre - width / 2, right: centre + width / 2 });
  });
  return columns;
}

function legX(leg, columns) {
  return columns[leg.word].centre + leg.offset;
}

/** Mid-slot, except that a long arc keeps its label near the dependent, where both fit on one screen. */
function labelX(arc, columns) {
  if (isRoot(arc)) return legX(arc.legs[0], columns);
  const from = legX(arc.slot.from, columns);
  const to = legX(arc.slot.to, columns);
  const reach = Math.min((to - from) / 2, LABEL_REACH + arc.width / 2);
  return arc.dependent === arc.left ? from + reach : to - reach;
}

/** Gives each `{left, right}` the first `row` in which it fits. Returns the number of rows. */
function packRows(items, gap) {
  const rows = [];
  for (const item of items) {
    const isApart = (other) => other.right + gap <= item.left || item.right + gap <= other.left;
    item.row = rows.findIndex((row) => row.every(isApart));
    if (item.row < 0) item.row = rows.push([]) - 1;
    rows[item.row].push(item);
  }
  return rows.length;
}
