// Steps through a game. Every board, group and sentence comes from the timeline in
// the page, or for a long game from the pages further on: no rule of the game is here.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const nodes = {};
  const frames = {};

  function addTimeline(page) {
    for (const script of page.querySelectorAll(".timeline")) {
      const part = JSON.parse(script.textContent);
      Object.assign(nodes, part.nodes);
      Object.assign(frames, part.frames);
    }
  }

  addTimeline(document);
  const replay = byId("replay");
  const slider = byId("slider");
  const speed = byId("speed");
  const cells = [...replay.querySelectorAll(".board tbody td")];
  const rows = nodes[0].board.split("/").length;
  const columns = cells.length / rows;
  const symbols = { a: "#", b: "+", c: "-", d: "@" };
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const end = Number(slider.max);
  const kept = replay.dataset.kept.trim().split(" ").map(Number);
  const within = (n, least, most) => Math.min(Math.max(n, least), most);

  let at = Number(replay.dataset.frame);
  let goal = at; // which is ahead of it while frames are being fetched
  let fetching = false;
  let playback = null;
  let addressUpdate = null;

  const squaresOf = (node) => [...node.board.replaceAll("/", "")];
  const rowOf = (place) => Math.floor(place / columns);
  const columnOf = (place) => place % columns;

  function element(tag, className, text) {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  function drawBoard(frame) {
    squaresOf(nodes[frame.node]).forEach((kind, place) => {
      const cell = cells[place];
      cell.className = ["better", "played", "stranded"].find((mark) => frame[mark]?.includes(place)) ?? "";
      cell.replaceChildren();
      if (kind in symbols) cell.append(element("i", kind, symbols[kind]));
      if (cell.className) cell.append(element("span", "spoken", cell.className));
    });
  }

  // Lists a board's tiles column by column. A move keeps that order, so the
  // lists for two boards say which tile went where.
  function tilesOf(node, gone = []) {
    const places = squaresOf(node).flatMap((kind, place) => (kind in symbols && !gone.includes(place) ? [place] : []));
    return places.sort((a, b) => columnOf(a) - columnOf(b) || a - b);
  }

  function slide(from, to) {
    const forward = nodes[to].prev === from;
    if (from === to || stillness.matches || (!forward && nodes[from].prev !== to)) return;
    const before = tilesOf(nodes[from], forward ? nodes[to].gone : []);
    const after = tilesOf(nodes[to], forward ? [] : nodes[from].gone);
    const side = cells[0].offsetWidth;
    after.forEach((place, i) => {
      if (place === before[i]) return;
      const x = (columnOf(before[i]) - columnOf(place)) * side;
      const y = (rowOf(before[i]) - rowOf(place)) * side;
      cells[place].firstChild.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration: 220 / speed.value, easing: "ease-in" });
    });
  }

  const blankNode = replay.querySelector(".node").cloneNode(true);

  function drawNode(index, className) {
    const item = blankNode.cloneNode(true);
    const squares = squaresOf(nodes[index]);
    item.className = className;
    item.querySelector("a").setAttribute("href", nodes[index].link);
    item.querySelector("span").textContent = nodes[index].label;
    item.querySelectorAll("path").forEach((path, i) => {
      const square = (kind, place) => (kind === "abcd"[i] ? `M${columnOf(place)} ${rowOf(place)}h1v1h-1z` : "");
      path.setAttribute("d", squares.map(square).join(""));
    });
    return item;
  }

  function drawList(frame) {
    const items = frame.redo ? [drawNode(frame.redo, "node redo")] : [];
    items.push(byId("head"));
    for (let index = frame.node; index !== 0; index = nodes[index].prev) {
      items.push(drawNode(index, "node"));
    }
    byId("list").replaceChildren(...items, drawNode(0, "node"), byId("nil"));
  }

  const linkTo = (frame) => frames[frame]?.link ?? `?event=${frame}`;

  function show(wanted) {
    const from = frames[at].node;
    at = wanted;
    const frame = frames[at];
    drawBoard(frame);
    drawList(frame);
    slide(from, frame.node);
    replay.dataset.frame = at;
    slider.value = at;
    slider.setAttribute("aria-valuetext", frame.caption);
    byId("progress").value = nodes[frame.node].cleared;
    byId("cleared").textContent = nodes[frame.node].cleared;
    byId("clock").textContent = frame.clock;
    byId("caption").textContent = frame.caption;
    byId("verdict").textContent = frame.verdict ?? "";
    byId("back").href = linkTo(Math.max(at - 1, 0));
    byId("next").href = linkTo(Math.min(at + 1, end));
    for (const link of replay.querySelectorAll("[data-move]")) {
      link.ariaCurrent = Number(link.dataset.move) === frame.kept ? "step" : null;
    }
  }

  async function fetchGoal() {
    if (fetching) return;
    fetching = true;
    const wanted = goal;
    const page = await fetch(linkTo(wanted)).then((response) => response.text()).catch(() => "");
    addTimeline(new DOMParser().parseFromString(page, "text/html"));
    fetching = false;
    if (frames[wanted]) go(goal);
    else location.assign(linkTo(wanted)); // which will say what is wrong
  }

  function go(wanted) {
    goal = within(wanted, 0, end);
    if (!frames[goal]) return fetchGoal();
    show(goal);
    // Browsers refuse a page that changes its address many times a second.
    clearTimeout(addressUpdate);
    addressUpdate = setTimeout(() => history.replaceState(null, "", frames[at].link), 300);
  }

  function setPlaying(on) {
    clearTimeout(playback);
    playback = null;
    if (on && at < end) {
      playback = setTimeout(() => {
        go(at + 1);
        setPlaying(true);
      }, frames[at].pause / speed.value);
    }
    byId("play").ariaLabel = playback ? "Pause" : "Play";
    // A screen reader could not keep up with playback.
    byId("said").ariaLive = playback ? "off" : "polite";
  }

  function togglePlayback() {
    if (at === end) go(0);
    setPlaying(!playback);
  }

  function stopAt(wanted) {
    setPlaying(false);
    go(wanted);
  }

  // Reads an address's query as the server does. It gives -1 if that names no frame.
  function frameOf(query) {
    const choices = new URLSearchParams(query ?? "");
    const number = (choices.get("move") ?? choices.get("event") ?? "").trim();
    if (!/^\d+$/.test(number)) return -1;
    return choices.has("move") ? kept[within(Number(number), 1, kept.length) - 1] : Math.min(Number(number), end);
  }

  const keys = {
    ArrowLeft: () => stopAt(goal - 1),
    ArrowRight: () => stopAt(goal + 1),
    Home: () => stopAt(0),
    End: () => stopAt(end),
    " ": togglePlayback,
    v: () => byId("costliest")?.click(),
  };

  document.addEventListener("keydown", (event) => {
    const ownedByControl = event.key === " " && event.target.matches("button, select");
    if (!(event.key in keys) || ownedByControl || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });

  replay.addEventListener("click", (event) => {
    const wanted = frameOf(event.target.closest("a")?.getAttribute("href"));
    if (wanted < 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    stopAt(wanted);
    replay.querySelector(".board").scrollIntoView({ block: "nearest" });
  });

  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  byId("play").addEventListener("click", togglePlayback);

  for (const id of ["replay", "play", "speed", "keys"]) byId(id).hidden = false;
  byId("go").hidden = true;
  byId("story")?.setAttribute("hidden", "");
  // A file has no server to read ?move=N for it.
  const linked = frameOf(location.search);
  if (linked >= 0) at = goal = linked;
  show(at);
})();
