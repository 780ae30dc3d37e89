// Draws the cards that the server words: results, lobbies, standings and menus.

/** @import {Button, Card, Note, Row} from "./messages.js" */
import { make } from "./dom.js";

/** @param {Button} button */
export function drawButton({ label, send, look }) {
  const button = make("button", { type: "button", className: look === "main" ? "button" : "key" }, label);
  if (look === "current") button.ariaCurrent = "true";
  // A button that is disabled outright would drop the keyboard's focus.
  if (look === "off") button.ariaDisabled = "true";
  if (look !== "off" && look !== "current") button.dataset.send = JSON.stringify(send);
  return button;
}

/** @param {Note} note */
export function drawNote({ text, error, button }) {
  return make("div", { className: error ? "note refusal" : "note" }, make("p", {}, text), button && drawButton(button));
}

/** @param {Row} row */
function drawRow({ rank, label, note, value, of, own }) {
  return make(
    "li",
    { className: own ? "own" : "" },
    rank && make("span", { className: `rank rank-${rank}` }, rank),
    make("span", { className: "who" }, make("bdi", {}, label), note && make("small", {}, ` ${note}`)),
    make("progress", { max: of, value, ariaHidden: "true" }),
    make("b", {}, String(value)),
  );
}

/** @param {{won: number, of: number}} stars */
function drawStars({ won, of }) {
  const stars = Array.from({ length: of }, (_, i) => make("span", { className: i < won ? "won" : "" }));
  return make("p", { className: "stars", role: "img", ariaLabel: `${won} of ${of} stars` }, ...stars);
}

/** @param {string} text */
function drawPass(text) {
  const shown = make("code", {}, text);
  const share = matchMedia("(pointer: coarse)").matches && "share" in navigator;
  const button = make("button", { type: "button", className: "key", ariaLive: "polite" }, share ? "Send" : "Copy");
  button.onclick = async () => {
    if (share) return navigator.share({ text }).catch(() => {}); // they may think better of it
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown); // plain HTTP has no clipboard
    }
  };
  return make("p", { className: "terminal" }, shown, button);
}

function drawCodeField() {
  const input = make("input", { name: "code", required: true, maxLength: 12, autocomplete: "off", autocapitalize: "characters" });
  return make("form", { id: "join", className: "field" }, make("label", {}, "Its code ", input), make("button", { className: "key" }, "Join"));
}

/** @param {Card} card */
export function drawCard(card) {
  const lines = (texts = /** @type {string[]} */ ([]), className = "") => texts.map((text) => make("p", { className }, text));
  const clock = make("b", { role: "timer" });
  clock.dataset.at = String(card.clock?.at);
  return make(
    "section",
    { className: `card ${card.kind}` },
    card.kind.includes("result") && make("button", { type: "button", className: "close", ariaLabel: "Close the result" }, "×"),
    card.eyebrow && make("p", { className: "eyebrow" }, card.eyebrow),
    card.title && make("h2", {}, card.title),
    card.stars && drawStars(card.stars),
    card.clock && make("p", { className: "time" }, `${card.clock.label} `, clock),
    ...lines(card.lines),
    card.names && make("ul", { className: "names" }, ...card.names.map((name) => make("li", { className: "pill" }, make("bdi", {}, name)))),
    card.rows && make("ol", { className: "meters" }, ...card.rows.map(drawRow)),
    ...lines(card.after, "quiet"),
    card.qr && make("div", { innerHTML: card.qr }), // the server draws it from a link, with no text in it
    card.pass && drawPass(card.pass),
    card.buttons && make("div", { className: "choices" }, ...card.buttons.map(drawButton)),
    card.kind === "code" && drawCodeField(),
  );
}

/** @param {number} now by the server's clock */
export function showClocks(now) {
  for (const clock of document.querySelectorAll("[role=timer]")) {
    const seconds = Math.max(Math.ceil((Number(clock.getAttribute("data-at")) - now) / 1000), 0);
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}
