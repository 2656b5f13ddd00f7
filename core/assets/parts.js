// Cuts a sentence that is too long for one drawing into parts, each of which has the shape of a sentence.

/** The first word of each part, and then the number of words. A part ends after punctuation if some is near. */
function partBounds(words, mostWords) {
  const bounds = [0];
  while (words.length - bounds.at(-1) > mostWords) {
    const limit = bounds.at(-1) + mostWords;
    const half = words.slice(limit - (mostWords >> 1), limit);
    const last = half.findLastIndex(({ text }) => /^[，。；：！？,;:!?]+$/.test(text));
    bounds.push(last < 0 ? limit : limit - half.length + last + 1);
  }
  return [...bounds, words.length];
}

/** A link to a head or a predicate in another part has that word's text as `remote`, and null for its index. */
function partsOf(sentence, mostWords) {
  const { words } = sentence;
  if (words.length <= mostWords) return [sentence];
  const bounds = partBounds(words, mostWords);
  const partOf = bounds.slice(1).flatMap((end, part) => Array(end - bounds[part]).fill(part));
  const link = (key, word, part) => {
    if (word === null || word === undefined) return {};
    return partOf[word] === part ? { [key]: word - bounds[part] } : { [key]: null, remote: words[word].text };
  };
  function* clipped(span) {
    const [first, end] = span.words;
    for (let part = partOf[first]; part <= partOf[end - 1]; part++) {
      const range = [Math.max(first, bounds[part]), Math.min(end, bounds[part + 1])];
      yield [part, { ...span, words: range.map((word) => word - bounds[part]) }];
    }
  }

  const characters = [...sentence.text];
  const parts = bounds.slice(1).map((end, part) => {
    const own = words.slice(bounds[part], end).map((word) => ({ ...word, ...link("head", word.head, part) }));
    const [start, stop] = [own[0].start, own.at(-1).end];
    const text = characters.slice(start - sentence.start, stop - sentence.start).join("");
    const [entities, edges, frames] = ["entities", "edges", "frames"].map((key) => sentence[key] && []);
    return { start, end: stop, text, words: own, entities, edges, frames };
  });
  for (const entity of sentence.entities ?? []) {
    for (const [part, span] of clipped(entity)) parts[part].entities.push(span);
  }
  for (const edge of sentence.edges ?? []) {
    const part = partOf[edge.dependent];
    parts[part].edges.push({ ...edge, dependent: edge.dependent - bounds[part], ...link("head", edge.head, part) });
  }
  for (const frame of sentence.frames ?? []) {
    const spans = new Map([[partOf[frame.predicate], []]]);
    for (const [part, span] of frame.arguments.flatMap((argument) => [...clipped(argument)])) {
      spans.set(part, [...(spans.get(part) ?? []), span]);
    }
    for (const [part, own] of spans) {
      parts[part].frames.push({ ...link("predicate", frame.predicate, part), arguments: own });
    }
  }
  return parts;
}
