// Shows the view that the server sends, and passes on what the player does.

/** @import {End, Message, Note, Request, Stage, View} from "./messages.js" */
import { Account } from "./account.js";
import { Board } from "./board.js";
import { drawButton, drawCard, drawNote, showClocks } from "./cards.js";
import { byId, fill, make, write } from "./dom.js";
import { Link } from "./link.js";

/** @type {View} */
const view = {};
/** @type {Note[]} */
let notes = [];
/** @type {(() => void)[]} What was typed or pressed while an answer was awaited. */
let typedAhead = [];
let slide = 0;
let clockOffset = 0;
let dealtAt = 0;
/** @type {Stage | undefined} */
let staged;

// A page that is reloaded goes back to where it was. A copy of the tab does not.
let back = sessionStorage.getItem("back") ?? "";
sessionStorage.removeItem("back");
addEventListener("pagehide", () => sessionStorage.setItem("back", back));

const question = byId("question", HTMLDialogElement);
const link = new Link({
  query: () => `${back}&${location.search.slice(1)}`,
  hear,
  lose: () => setOffline("Offline. Your moves so far are saved. Trying again…"),
});
const account = new Account({ send, pause: () => link.close(), resume: () => link.open(), restart });
const board = new Board(byId("board", HTMLTableElement), { play, choose });

/** Leaves nothing of the last player in the page. */
function restart() {
  link.close();
  back = "";
  location.reload();
}

/** @param {() => void} act */
function inTurn(act) {
  if (!link.online) return;
  if (link.waiting) typedAhead.push(act);
  else act();
}

/** @param {Request} request */
function send(request) {
  inTurn(() => link.send({ ...view.game?.seen, ...request }));
}

/**
 * @param {string} square
 * @param {boolean} again whether it is the second half of a double click
 */
function play(square, again) {
  // Neither a board that is about to change nor one that has only just come is the one that was meant.
  if (staged?.seen && !link.waiting && !(again && performance.now() - dealtAt < 500)) send({ do: "move", text: square });
}

/**
 * @param {string} square
 * @param {number} size
 * @param {boolean} byTouch
 */
function choose(square, size, byTouch) {
  const idle = matchMedia("(hover: hover)").matches ? "Point at a group, and click to clear it." : "Tap a group, and again to clear it.";
  const chosen = byTouch ? `Tap again to clear ${size}.` : `${square} clears ${size}.`;
  write("caption", size ? chosen : (staged?.caption ?? (staged?.seen ? idle : "")));
}

/** @param {string} text */
function setOffline(text) {
  write("offline", text);
  document.body.classList.toggle("offline", Boolean(text));
  typedAhead = [];
}

/** @param {Message} message */
function hear({ answered, notes: news = [], code, now, end, ...changed }) {
  if (end) return stop(end);
  const screenWas = JSON.stringify(view.screen?.slides?.[0]);
  const gameWas = view.game?.seen?.game;
  Object.assign(view, changed);
  if (JSON.stringify(view.screen?.slides?.[0]) !== screenWas) slide = view.screen?.first ?? 0;
  if (now) clockOffset = now - performance.now();
  if (answered && byId("offline").textContent) setOffline("");
  if (changed.result) byId("result").hidden = false;
  if (code) account.showCode(code);
  if (account.open && news.length) write("account-note", news.map((note) => note.text).join(" "));
  else notes = [...(answered ? [] : notes), ...news].slice(-4);
  back = view.place?.back ?? back;
  if (!view.screen?.cards?.some((card) => card.kind === "invited") && answered) history.replaceState(null, "", location.pathname);
  draw();
  // What was typed ahead was not meant for another board, or for after a refusal.
  if (view.game?.seen?.game !== gameWas || news.some((note) => note.error)) typedAhead = [];
  while (!link.waiting && typedAhead.length) typedAhead.shift()?.();
}

/** @param {End} end */
function stop({ text, then }) {
  if (then === "retry") return setOffline(text);
  if (then === "sign in") return account.requireSignIn();
  setOffline("");
  if (then === "forget") back = "";
  for (const dialog of [question, byId("account", HTMLDialogElement)]) dialog.close();
  for (const id of ["tabs", "stage", "side", ...(then === "forget" ? ["me"] : [])]) byId(id).remove();
  staged = undefined;
  const button = make("button", { className: "button", onclick: () => location.reload() }, then === "wait" ? "Carry on" : "Start again");
  byId("screen").replaceChildren(make("section", { className: "card ended", role: "alert" }, make("h2", {}, text), button));
  button.focus();
}

function draw() {
  const { me, place, screen, game } = view;
  if (!me || !place) return;
  account.show(me);
  byId("tabs").hidden = false;
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.id === `tab-${place.tab}` ? "page" : null;
  document.getElementById("scores")?.setAttribute("href", place.scores);
  document.body.classList.toggle("working", place.working);
  const hadFocus = document.activeElement !== document.body;
  drawStage(screen ? screen.slides?.[slide] : (game ?? undefined));
  const controls = screen ? staged : view.controls;
  fill(byId("controls"), controls?.buttons ?? [], drawButton);
  fill(byId("sizes"), controls?.sizes ?? [], drawButton);
  fill(byId("screen"), screen?.cards ?? [], drawCard);
  fill(byId("rivals"), view.rivals && !screen ? [view.rivals] : [], drawCard);
  fill(byId("result"), view.result && !screen ? [view.result] : [], drawCard);
  fill(byId("notes"), notes, drawNote);
  showClocks(performance.now() + clockOffset);
  drawQuestion();
  if (hadFocus && (document.activeElement === document.body || !document.activeElement?.checkVisibility?.())) {
    const next = screen ? byId("main").querySelector("#screen .button") : byId("board").querySelector("[tabindex='0']");
    (next instanceof HTMLElement ? next : byId("screen")).focus({ preventScroll: true });
  }
}

/** @param {Stage | undefined} stage */
function drawStage(stage) {
  const before = staged;
  staged = stage;
  byId("stage").hidden = !stage;
  byId("help").hidden = !stage?.seen;
  byId("undo").hidden = !stage?.list;
  if (!stage || stage === before) return;
  const dealt = Boolean(stage.seen) && stage.seen?.game !== before?.seen?.game;
  if (dealt) dealtAt = performance.now();
  write("title", stage.title);
  write("cleared", String(stage.cleared));
  write("out-of", `of ${stage.squares}`);
  Object.assign(byId("progress", HTMLProgressElement), { max: stage.squares, value: stage.cleared });
  choose("", 0, false);
  board.show(stage.picture, dealt);
  fill(byId("nodes"), stage.list ?? [], (label) => make("li", {}, label));
}

function drawQuestion() {
  if (view.question && !question.open) {
    write("asked", view.question);
    write("at-stake", notes.map((note) => note.text).join(" "));
    question.returnValue = "";
    question.showModal();
  } else if (!view.question) {
    question.close();
  }
}

question.onclose = () => view.question && send({ do: question.returnValue === "yes" ? "yes" : "no" });

/** @param {number} by */
function step(by) {
  slide = Math.min(Math.max(slide + by, 0), (view.screen?.slides?.length ?? 1) - 1);
  draw();
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.matches("#result .close")) byId("result").hidden = true;
  const wanted = target.closest("[data-send]")?.getAttribute("data-send");
  /** @type {Request | undefined} */
  const request = wanted ? JSON.parse(wanted) : undefined;
  if (request?.do === "step") step(Number(request.number));
  else if (request?.do === "sign-in") account.askToSignIn();
  else if (request) send(request);
});

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || event.target.id !== "join") return;
  event.preventDefault();
  send({ do: "join", text: new FormData(event.target).get("code") });
});

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element) || target.closest("dialog, input")) return;
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const request = { u: "undo", r: "reset" }[key];
  const onBoard = Boolean(target.closest("#board"));
  // While an answer is awaited the focus has yet to reach the square that was typed.
  const forBoard = /^([a-p]|Arrow.*)$/.test(key) || (/^(Enter| )$/.test(key) && (onBoard || typedAhead.length > 0));
  if (view.screen?.slides && sideways && !onBoard) step(sideways);
  else if (staged?.seen && request) send({ do: request });
  else if (staged && forBoard) inTurn(() => board.press(key));
  else return;
  event.preventDefault();
});

// A slip's code is taken out of the address at once, so that no history keeps it.
function takeCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  account.askToSignIn(code);
}

addEventListener("hashchange", takeCode);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
setInterval(() => showClocks(performance.now() + clockOffset), 200);
takeCode();
link.open();
