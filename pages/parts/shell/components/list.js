// The list of claims, posts or checks. Only the rows in view are drawn, and the server sends
// only those near them. Keys act here at once; the server confirms or refuses afterwards.

import { actionOf } from "./keys.js";
import { outbox } from "./outbox.js";
import { Place } from "./place.js";
import { rowElement } from "./rows.js";

const DECISIONS = ["check", "skip", "done", "open"];
const NEED_THE_ROW = [...DECISIONS, "same", "different", "tick"];
const SPARE_ROWS = 6;
const SETTLE_MS = 70;
const BURST_MS = 500;
const places = new Map();
/** The page's one list. */
let shownList;

const shownRefusal = () => document.querySelector(".st-key-card_refused")?.textContent ?? "";

class List {
  /** Keys that wait for the cursor's row, or for an undo or a merge that will move the cursor. */
  typedAhead = [];
  drawn = new Map();
  /** The last decision, for as long as the analyst has done nothing since. */
  lastDecision = null;
  decidedAt = 0;
  earlierRefusal = "";

  constructor(root) {
    this.root = root;
    this.box = root.querySelector(".box");
    this.sheet = root.querySelector(".sheet");
    this.box.addEventListener("scroll", () => this.onScroll());
    this.box.addEventListener("click", (event) => this.onClick(event));
    for (const button of root.querySelectorAll("[data-action]")) {
      button.addEventListener("click", () => {
        this.box.focus({ preventScroll: true });
        this.perform(button.dataset.action);
      });
    }
  }

  receive(data, setStateValue) {
    if (!places.has(data.scope)) places.set(data.scope, new Place());
    const isAnother = this.place !== places.get(data.scope);
    Object.assign(this, { data, setStateValue, place: places.get(data.scope) });
    this.root.querySelector(".list").dataset.noun = data.noun;
    const wasWaiting = this.isWaiting();
    const moved = this.place.receive(data) || this.returnIfRefused();
    this.sheet.style.height = `calc(${this.place.keys.length} * var(--row))`;
    if (isAnother) this.box.scrollTop = this.place.scrollTop;
    if (moved) this.reveal();
    this.draw();
    this.writeAddress();
    if (this.isBehind()) this.reportSoon();
    if (!this.isWaiting()) {
      const typed = this.typedAhead.splice(0);
      if (!wasWaiting || data.news.tone === "saved") for (const each of typed) this.perform(each);
    }
  }

  /** The refusal says to decide again, so the cursor goes back to the claim that it names. */
  returnIfRefused() {
    const { place, lastDecision } = this;
    if (!lastDecision || place.unconfirmed.includes(lastDecision)) return false;
    this.lastDecision = null;
    const refused = Object.keys(lastDecision.shown).find(
      (key) => place.rows[key] && place.decisionOf(key) !== lastDecision.decision,
    );
    if (refused) place.moveTo(refused);
    return Boolean(refused);
  }

  get rowHeight() {
    return Number.parseFloat(getComputedStyle(this.box).getPropertyValue("--row"));
  }

  /** The positions of the first row in view, and of the one after the last. */
  inView() {
    const first = Math.floor(this.box.scrollTop / this.rowHeight);
    const count = Math.ceil(this.box.clientHeight / this.rowHeight) + 1;
    return [first, Math.min(first + count, this.place.keys.length)];
  }

  /** Whether the server has yet to send the keys, the open row, or rows that may soon be in view. */
  isBehind() {
    const { place, data } = this;
    const [first, end] = this.inView();
    const near = place.keys.slice(Math.max(0, first - 2 * SPARE_ROWS), end + 2 * SPARE_ROWS);
    const lacksRows = near.some((key) => !place.rows[key]);
    return data.listing !== place.listing || data.cursor !== place.cursor || lacksRows;
  }

  isWaiting() {
    return this.place.unconfirmed.some((order) => ["undo", "merge"].includes(order.action));
  }

  report() {
    clearTimeout(this.timer);
    if (!this.box.isConnected) return;
    const { listing, cursor, focus } = this.place;
    const top = this.inView()[0];
    this.setStateValue("view", { scope: this.data.scope, listing, cursor, focus, top });
    this.writeAddress();
  }

  reportSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.report(), SETTLE_MS);
  }

  /** In place, so that Back does not step through every row that was open. */
  writeAddress() {
    const address = new URL(location.href);
    if (!this.place.cursor || (address.searchParams.get("batch") ?? "") !== this.data.batch) return;
    address.searchParams.set(this.data.noun, this.place.cursor);
    if (address.href !== location.href) history.replaceState(history.state, "", address);
  }

  reveal() {
    const top = this.place.position * this.rowHeight;
    const least = top + 2 * this.rowHeight - this.box.clientHeight;
    this.box.scrollTop = Math.max(least, Math.min(this.box.scrollTop, top));
  }

  onScroll() {
    this.place.scrollTop = this.box.scrollTop;
    this.drawRows();
    if (this.isBehind()) this.reportSoon();
  }

  onKey(event) {
    const action = actionOf(event, this.box);
    if (!action) return;
    event.preventDefault();
    this.perform(action);
  }

  onClick(event) {
    const { place } = this;
    const key = event.target.closest(".row")?.dataset.key;
    if (!key) return;
    this.lastDecision = null;
    if (event.shiftKey && this.data.decides) {
      const ends = [place.position, place.positions.get(key)];
      const between = place.keys.slice(Math.min(...ends), Math.max(...ends) + 1);
      for (const each of between) place.tick(each, true);
    } else if (event.target.closest(".tick")) {
      place.tick(key);
    }
    place.moveTo(key);
    this.draw();
    this.report();
  }

  perform(action) {
    const { place, data } = this;
    const lacksRow = place.cursor && !place.rows[place.cursor] && NEED_THE_ROW.includes(action);
    // The page may show a refusal a moment before the list hears of it.
    const isRefused = this.lastDecision && shownRefusal() && shownRefusal() !== this.earlierRefusal;
    if (this.isWaiting() || this.typedAhead.length || lacksRow || isRefused) {
      this.typedAhead.push(action);
      return;
    }
    this.lastDecision = null;
    const page = Math.floor(this.box.clientHeight / this.rowHeight);
    const all = place.keys.length;
    const moves = { next: 1, previous: -1, nextPage: page, previousPage: -page };
    const steps = { ...moves, first: -all, last: all }[action];
    if (steps) {
      place.moveBy(steps);
      this.reveal();
      this.reportSoon();
    } else if (action === "help") {
      this.root.querySelector("dialog").showModal();
    } else if (action === "undo") {
      this.order({ action });
    } else if (["same", "different"].includes(action)) {
      this.judge(action === "same");
    } else if (data.decides) {
      this.change(action);
    }
    this.draw();
  }

  change(action) {
    const { place } = this;
    const shown = place.targets();
    if (DECISIONS.includes(action) && Object.keys(shown).length) {
      const order = this.order({ action: "decide", decision: action, shown });
      // In a run of keys, the next one is meant for the next claim whatever became of this one.
      if (order.number - this.decidedAt > BURST_MS) this.lastDecision = order;
      this.decidedAt = order.number;
      this.earlierRefusal = shownRefusal();
      place.moveOn(shown);
      this.reveal();
      this.report();
    } else if (action === "merge" && place.ticked.length > 1) {
      this.order({ action, groups: place.ticked });
      place.ticks.clear();
    } else if (action === "tick") {
      place.tick(place.cursor);
    } else if (action === "untick") {
      place.ticks.clear();
    }
  }

  /** A post's row names its claim. */
  judge(right) {
    const { place, data } = this;
    const row = place.rows[place.cursor];
    if (!row?.match) return;
    const group = row.claim ?? place.cursor;
    this.order({ action: "judge", group, keys: row.match, right, seen: data.step });
  }

  order(order) {
    const numbered = outbox.send({ ...order, desk: this.data.desk });
    this.place.unconfirmed.push(numbered);
    return numbered;
  }

  draw() {
    const { place, data, root } = this;
    const ticked = place.ticked.length;
    root.querySelector(".list").classList.toggle("decides", data.decides);
    root.querySelector(".list").classList.toggle("judges", data.judges);
    for (const count of root.querySelectorAll(".count")) {
      count.textContent = ticked ? ` ${ticked}` : "";
    }
    root.querySelector("[data-action=merge]").hidden = ticked < 2;
    root.querySelector(".empty").textContent = place.keys.length ? "" : data.empty;
    const total = place.keys.length.toLocaleString("en");
    const position = (place.position + 1).toLocaleString("en");
    root.querySelector(".position").textContent = place.cursor ? `${position} of ${total}` : "";
    const news = place.unconfirmed.length ? { text: "Saving…", tone: "" } : data.news;
    const status = root.querySelector("[role=status]");
    if (status.textContent !== news.text) status.textContent = news.text;
    status.className = news.tone;
    status.title = news.text;
    this.box.ariaLabel = data.label;
    this.box.ariaMultiSelectable = data.decides;
    document.body.classList.toggle("cd-behind", data.cursor !== place.cursor);
    this.drawRows();
  }

  /** A row that looks the same stays in the page, or a click on it could be lost half way. */
  drawRows() {
    const { place } = this;
    const [first, end] = this.inView();
    const positions = new Set(place.positions.has(place.cursor) ? [place.position] : []);
    const last = Math.min(end + SPARE_ROWS, place.keys.length);
    for (let each = Math.max(0, first - SPARE_ROWS); each < last; each++) positions.add(each);
    const rows = [...positions]
      .sort((one, other) => one - other)
      .map((position) => {
        const row = rowElement(place, position, this.data);
        const old = this.drawn.get(row.id);
        return old?.isEqualNode(row) ? old : row;
      });
    this.drawn = new Map(rows.map((row) => [row.id, row]));
    for (const old of [...this.sheet.children]) if (this.drawn.get(old.id) !== old) old.remove();
    rows.forEach((row, index) => {
      const there = this.sheet.children[index];
      if (there !== row) this.sheet.insertBefore(row, there ?? null);
    });
    this.box.setAttribute("aria-activedescendant", place.cursor ? `row-${place.cursor}` : "");
  }
}

// These last as long as the tab, and nothing is cleaned up after a render: Streamlit may run an
// old render's clean-up after the next render.
document.addEventListener("keydown", (event) => {
  if (shownList?.box.isConnected) shownList.onKey(event);
});
window.addEventListener("resize", () => {
  if (shownList?.box.isConnected) shownList.draw();
});

export default function ({ data, parentElement, setStateValue }) {
  const box = parentElement.querySelector(".box");
  if (!box?.isConnected) return;
  if (shownList?.box !== box) shownList = new List(parentElement);
  shownList.receive(data, setStateValue);
}
