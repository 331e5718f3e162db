// One row of the list. Whatever came from a post is set as text, never as markup.

function part(name, text, tag = "span") {
  const element = document.createElement(tag);
  element.className = name;
  element.textContent = text;
  return element;
}

/** In its own direction, so that only its end can be cut off. The pointer shows all of it. */
function titled(name, text) {
  const element = part(name, text, "bdi");
  element.title = text;
  return element;
}

/** What a match means. The words that it quotes from the post may run the other way. */
function meaning(text) {
  const line = part("meaning", "", "div");
  const quote = text.includes("“") ? text.indexOf("“") : text.length;
  line.append(part("said", text.slice(0, quote)), part("quoted", text.slice(quote), "bdi"));
  line.title = text;
  return line;
}

function facts(row, decision, data, unsaved) {
  const line = part("facts", "", "div");
  if (decision && decision !== "open") {
    const owner = unsaved && !(decision === "done" && row.owner) ? data.analyst : row.owner;
    const chip = part(`chip ${decision}`, data.decisionNames[decision]);
    if (owner) chip.append(" · ", part("owner", owner, "bdi"));
    line.append(chip);
  }
  for (const [text, tone] of row.signs) line.append(" ", titled(`chip ${tone}`, text));
  for (const text of row.facts) line.append(" ", part("fact", text, "bdi"));
  if (row.end) line.append(" ", part("end", row.end));
  return line;
}

export function rowElement(place, position, data) {
  const key = place.keys[position];
  const row = place.rows[key];
  const element = part("row", "", "div");
  element.id = `row-${key}`;
  element.dataset.key = key;
  element.style.top = `calc(${position} * var(--row))`;
  element.classList.toggle("cursor", key === place.cursor);
  element.role = "option";
  element.ariaPosInSet = position + 1;
  element.ariaSetSize = place.keys.length;
  element.ariaSelected = data.decides ? place.ticks.has(key) : key === place.cursor;
  if (!row) {
    element.append(part("waiting", "Loading…"));
    return element;
  }
  const decision = place.decisionOf(key);
  const unsaved = Boolean(place.unsaved(key));
  element.dataset.decision = decision ?? "";
  element.classList.toggle("unsaved", unsaved);
  element.classList.toggle("fresh", Boolean(row.fresh));
  if (data.decides) element.append(part("tick", ""));
  const text = part("text", row.text, "div");
  text.dir = row.direction;
  text.title = row.text;
  const body = part("body", "", "div");
  body.append(text, facts(row, decision, data, unsaved));
  if (row.meaning) body.append(meaning(row.meaning));
  element.append(part("score", row.score), body);
  return element;
}
