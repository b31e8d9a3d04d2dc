// A text before and after a change, with the words that differ marked.

import { html } from "./dom.js";
import { direction, isolated, pieces } from "./text.js";

/** Two paragraphs. `plan` tells which words are values. */
export function difference(before, after, plan) {
  const texts = [before, after];
  const words = texts.map((text) => wordsOf(text, plan));
  const kept = commonSubsequence(...words.map((list) => list.map(({ word }) => word)));
  return ["del", "ins"].map((tag, side) =>
    html("p", { class: `text ${tag}`, dir: direction(texts[side], plan) }, marked(words[side], kept[side], tag)),
  );
}

/** Each word or mark, with the space before it. A value that runs the other way counts as one word. */
function wordsOf(text, plan) {
  const words = [];
  let space = "";
  pieces(text, plan).forEach((piece, at) => {
    const isValue = at % 2 === 1;
    for (const word of isValue ? [piece] : (piece.match(/\s+|\p{P}|[^\s\p{P}]+/gu) ?? [])) {
      if (word.trim()) words.push({ space, word, isValue });
      space = word.trim() ? "" : word;
    }
  });
  return words;
}

/** The space before a changed word is marked only inside a run of them. */
function marked(words, kept, tag) {
  return words.flatMap(({ space, word, isValue }, at) => {
    const shown = isValue ? isolated(word) : word;
    if (kept.has(at)) return [space, shown];
    return kept.has(at - 1) ? [space, html(tag, {}, shown)] : html(tag, {}, space, shown);
  });
}

/** The positions, in each of two lists, of their longest common subsequence. */
function commonSubsequence(a, b) {
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const [inA, inB] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) {
      inA.add(i++);
      inB.add(j++);
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}
