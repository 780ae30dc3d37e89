// Draws a board, and lets a thumb, a mouse or a keyboard choose a square. The
// server says which squares form groups, so no rule of the game is here.

/** @import {Picture} from "./messages.js" */
import { make } from "./dom.js";

/** @type {Record<string, [symbol: string, name: string]>} */
const kinds = { a: ["#", "hash"], b: ["+", "plus"], c: ["-", "minus"], d: ["@", "at"] };
const letters = "abcdefghijklmnop";
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Record<string, [down: number, across: number]>} */
const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Picture} picture */
const squaresOf = (picture) => [...picture.board.replaceAll("/", "")];

/**
 * @param {Picture} picture
 * @param {number} place
 */
function groupAt({ groups = "" }, place) {
  const group = groups[place] ?? ".";
  return group === "." ? [] : [...groups].flatMap((other, i) => (other === group ? [i] : []));
}

export class Board {
  /** @type {Picture} */
  #picture = { board: "" };
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  #rows = 0;
  #columns = 0;
  #cursor = 0;
  /** @type {number[]} */
  #chosen = [];
  #typedRow = -1;
  #touched = false;

  /**
   * @param {HTMLTableElement} table
   * @param {{play: (square: string, again: boolean) => void, choose: (square: string, size: number, byTouch: boolean) => void}} page
   */
  constructor(table, page) {
    this.table = table;
    this.page = page;
    // A tap anywhere counts, or the focus that a button passes on would select a group for the next tap to clear.
    document.addEventListener("pointerdown", (event) => {
      this.#touched = event.pointerType !== "mouse";
    });
    table.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse") return;
      this.#touched = false;
      this.#choose(this.#placeOf(event));
    });
    table.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#choose(-1));
    table.addEventListener("focusin", (event) => {
      this.#moveCursor(this.#placeOf(event));
      if (!this.#touched) this.#choose(this.#cursor);
    });
    table.addEventListener("click", (event) => this.#click(event));
  }

  /** @param {Event} event */
  #placeOf({ target }) {
    return this.#buttons.findIndex((button) => target instanceof Node && button.contains(target));
  }

  /** @param {number} place */
  #nameOf(place) {
    return `${letters[Math.floor(place / this.#columns)]}${letters[place % this.#columns]}`;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const place = this.#placeOf(event);
    if (place < 0) return;
    const firstTap = this.#touched && !this.#chosen.includes(place);
    this.#choose(place);
    const nothingThere = !this.#buttons[place]?.firstChild;
    if (nothingThere || (firstTap && this.#chosen.length > 0)) return;
    this.page.play(this.#nameOf(place), !this.#touched && event.detail > 1);
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key was the board's
   */
  press(key) {
    const [typedRow, letter, arrow] = [this.#typedRow, key.length === 1 ? letters.indexOf(key) : -1, arrows[key]];
    this.#typedRow = -1;
    this.#touched = false;
    if (arrow) {
      this.#focus(Math.floor(this.#cursor / this.#columns) + arrow[0], (this.#cursor % this.#columns) + arrow[1]);
    } else if (letter >= 0 && typedRow < 0) {
      this.#typedRow = letter;
    } else if (letter >= 0 && typedRow < this.#rows && letter < this.#columns) {
      this.#focus(typedRow, letter);
    } else if (letter >= 0) {
      // There is no such square, so Enter must not clear the one that had the focus.
      this.#buttons[this.#cursor]?.blur();
      this.#choose(-1);
    } else if (key === "Enter" || key === " ") {
      if (typedRow < 0 && document.activeElement === this.#buttons[this.#cursor]) this.#buttons[this.#cursor]?.click();
    } else {
      return false;
    }
    return true;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #focus(row, column) {
    const within = (/** @type {number} */ n, /** @type {number} */ count) => Math.min(Math.max(n, 0), count - 1);
    const place = within(row, this.#rows) * this.#columns + within(column, this.#columns);
    this.#buttons[place]?.focus();
    this.#moveCursor(place);
    this.#choose(place);
  }

  // The board is one stop for the Tab key.
  /** @param {number} place */
  #moveCursor(place) {
    this.#buttons[this.#cursor]?.setAttribute("tabindex", "-1");
    this.#cursor = Math.max(place, 0);
    this.#buttons[this.#cursor]?.setAttribute("tabindex", "0");
  }

  /** @param {number} place */
  #choose(place) {
    for (const old of this.#chosen) this.#buttons[old]?.classList.remove("chosen");
    this.#chosen = groupAt(this.#picture, place);
    for (const fresh of this.#chosen) this.#buttons[fresh]?.classList.add("chosen");
    this.page.choose(place < 0 ? "" : this.#nameOf(place), this.#chosen.length, this.#touched);
  }

  /**
   * @param {Picture} picture
   * @param {boolean} dealt whether it is a new game's, and drops in from above
   */
  show(picture, dealt) {
    const before = this.#picture;
    const rows = picture.board.split("/");
    const hadFocus = this.table.contains(document.activeElement);
    if (rows.length !== this.#rows || rows[0]?.length !== this.#columns) this.#build(rows.length, rows[0]?.length ?? 0);
    this.#picture = picture;
    this.#paint();
    if (before.board === picture.board && before.groups === picture.groups) return;
    if (hadFocus) this.#buttons[this.#cursor]?.focus({ preventScroll: true });
    this.#choose(hadFocus && !this.#touched ? this.#cursor : -1);
    if (stillness.matches) return;
    if (dealt) this.#drop();
    else if (picture.via !== undefined) this.#slide(before, picture.via);
  }

  /**
   * @param {number} rows
   * @param {number} columns
   */
  #build(rows, columns) {
    [this.#rows, this.#columns, this.#cursor, this.#chosen] = [rows, columns, 0, []];
    this.#buttons = Array.from({ length: rows * columns }, (_, i) => make("button", { type: "button", tabIndex: i ? -1 : 0 }));
    const label = (/** @type {string} */ scope, /** @type {string} */ letter) => make("th", { scope }, letter.toUpperCase());
    const head = make("tr", {}, make("td", {}), ...[...letters.slice(0, columns)].map((letter) => label("col", letter)));
    const body = [...letters.slice(0, rows)].map((letter, row) => {
      const buttons = this.#buttons.slice(row * columns, (row + 1) * columns);
      return make("tr", {}, label("row", letter), ...buttons.map((button) => make("td", {}, button)));
    });
    this.table.className = `board rows-${rows} cols-${columns}`;
    this.table.replaceChildren(make("thead", {}, head), make("tbody", {}, ...body));
  }

  #paint() {
    const marks = Object.entries(this.#picture.marks ?? {});
    squaresOf(this.#picture).forEach((kind, place) => {
      const button = this.#buttons[place];
      if (!button?.parentElement) return;
      const [symbol, name] = kinds[kind] ?? ["", "empty"];
      const mark = marks.find(([, places]) => places?.includes(place))?.[0] ?? "";
      const size = groupAt(this.#picture, place).length;
      button.parentElement.className = mark;
      button.ariaLabel = [this.#nameOf(place), name, size && `group of ${size}`, mark].filter(Boolean).join(", ");
      if (!symbol) button.replaceChildren();
      else if (button.firstElementChild?.className !== kind) button.replaceChildren(make("i", { className: kind }, symbol));
    });
  }

  #drop() {
    this.#buttons.forEach((button, place) => {
      const delay = (this.#rows - Math.floor(place / this.#columns)) * 16 + (place % this.#columns) * 9;
      const frames = { translate: ["0 -60%", "0 0"], opacity: [0, 1] };
      button.firstElementChild?.animate(frames, { duration: 200, delay, easing: "ease-out", fill: "backwards" });
    });
  }

  /**
   * A move keeps the order of the tiles, column by column. So two such lists say which tile went where.
   * @param {Picture} before
   * @param {number} via
   */
  #slide(before, via) {
    const column = (/** @type {number} */ place) => place % this.#columns;
    const row = (/** @type {number} */ place) => Math.floor(place / this.#columns);
    const tilesOf = (/** @type {Picture} */ picture) =>
      squaresOf(picture)
        .flatMap((kind, place) => (kind in kinds ? [place] : []))
        .sort((a, b) => column(a) - column(b) || a - b);
    const [old, fresh] = [tilesOf(before), tilesOf(this.#picture)];
    const undone = fresh.length > old.length;
    const group = groupAt(undone ? this.#picture : before, via);
    const stays = (/** @type {number} */ place) => !group.includes(place);
    const [from, to] = undone ? [old, fresh.filter(stays)] : [old.filter(stays), fresh];
    if (from.length !== to.length) return;
    const side = this.#buttons[0]?.offsetWidth ?? 0;
    to.forEach((place, i) => {
      const was = from[i] ?? place;
      if (was === place) return;
      const [x, y] = [(column(was) - column(place)) * side, (row(was) - row(place)) * side];
      // Tiles fall, and then the columns close up.
      const steps = x && y ? [`${x}px ${y}px`, undone ? `0 ${y}px` : `${x}px 0`, "0 0"] : [`${x}px ${y}px`, "0 0"];
      this.#buttons[place]?.firstElementChild?.animate({ translate: steps }, { duration: 220, delay: 70, easing: "ease-in", fill: "backwards" });
    });
    const kind = squaresOf(undone ? this.#picture : before)[via] ?? "";
    for (const place of group) this.#pop(place, kind, undone);
  }

  /**
   * @param {number} place
   * @param {string} kind
   * @param {boolean} back
   */
  #pop(place, kind, back) {
    const button = this.#buttons[place];
    if (back) {
      button?.firstElementChild?.animate({ scale: [0, 1] }, { duration: 140, delay: 200, fill: "backwards" });
      return;
    }
    const ghost = make("span", { className: `ghost ${kind}` });
    button?.after(ghost);
    ghost.animate({ scale: [1, 0], opacity: [1, 0.4] }, { duration: 180, easing: "ease-in" }).onfinish = () => ghost.remove();
  }
}
