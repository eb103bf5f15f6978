"use strict";
// Every string from the log reaches the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const { boards, cast, frames, teams } = JSON.parse(byId("fight").textContent);
const lastStep = frames.length - 1;
const steps = [...document.querySelectorAll(".step")];
const stepOf = (element) => Number(element.dataset.step);
const moments = steps.filter((element) => element.classList.contains("moment")).map(stepOf);
const rounds = [...frames.keys()].filter(
  (n) => !n || frames[n].round !== frames[n - 1].round || frames[n].board !== frames[n - 1].board,
);

const CELL = 40;
const TERRAIN = { ".": "open", "#": "wall", "~": "rough", "+": "cover", _: "chasm" };
const SHAPES = [
  "M-14,0a14,14 0 1,0 28,0a14,14 0 1,0 -28,0",
  "M-12.5,-12.5h25v25h-25z",
  "M0,-17L17,0 0,17 -17,0z",
  "M-8,-13h16l7,13 -7,13h-16l-7,-13z",
  "M0,-16L15,-4 10,13H-10L-15,-4z",
];

function filled(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

const teamNumbers = new Map(teams.map(([team], number) => [team, number]));
const colour = (team) => `team${teamNumbers.get(team) % 6}`;
const shape = (team) => svg("path", { class: "body", d: SHAPES[teamNumbers.get(team) % SHAPES.length] });
const badge = (content) => svg("svg", { class: "badge", viewBox: "-17 -17 34 34" }, content);

function tagOf(name) {
  const [first = "?", second = ""] = name.match(/\p{L}|\p{N}/gu) ?? [];
  const number = name.match(/.[-_ ](\d{1,3})$/u)?.[1];
  return first.toUpperCase() + (number ?? (/\p{Ll}|\p{Lu}|\p{N}/u.test(second) ? second : ""));
}

function cardAt(role, step) {
  return step >= role.until ? undefined : role.cards.findLast(([since]) => since <= step)?.[1];
}

// The map

let board, marks, blows;

function centre([column, row]) {
  if (board.grid !== "hex") return [column * CELL, row * CELL];
  return [(column + (row % 2) / 2) * CELL, (row * CELL * Math.sqrt(3)) / 2];
}

function drawBoard() {
  const [half, side] = [CELL / 2, CELL / Math.sqrt(3)];
  const outline =
    board.grid === "hex"
      ? `m0,${-side}l${half},${side / 2}v${side}l${-half},${side / 2}l${-half},${-side / 2}v${-side}z`
      : `m${-half},${-half}h${CELL}v${CELL}h${-CELL}z`;
  const ground = svg("g", {});
  const cells = new Map(Object.values(TERRAIN).map((kind) => [kind, ""]));
  board.columns.forEach((letter, column) =>
    ground.append(svg("text", { class: "axis", x: column * CELL, y: -32 }, letter)),
  );
  board.rows.forEach((text, row) => {
    ground.append(svg("text", { class: "axis", x: -32, y: centre([0, row])[1] }, row + 1));
    [...text].forEach((mark, column) => {
      const [x, y] = centre([column, row]);
      cells.set(TERRAIN[mark], `${cells.get(TERRAIN[mark])}M${x},${y}${outline}`);
      if ("~+".includes(mark)) ground.append(svg("text", { class: "mark", x, y }, mark));
    });
  });
  const kinds = [...cells].filter(([, d]) => d);
  ground.prepend(...kinds.map(([kind, d]) => svg("path", { class: `cell ${kind}`, d })));
  const width = board.columns.length * CELL + (board.grid === "hex" ? half : 0) + 28;
  const height = centre([0, board.rows.length - 1])[1] + 70;
  const map = byId("map");
  map.setAttribute("viewBox", `-44 -44 ${width} ${height}`);
  map.style.minWidth = `${width * 0.4}px`;
  map.style.minHeight = `${height * 0.4}px`;
  [marks, blows] = [svg("g", {}), svg("g", {})];
  map.replaceChildren(ground, marks, ...cast.map((role) => role.token), blows);
  const swatch = (kind) => svg("rect", { class: `cell ${kind}`, x: -16, y: -16, width: 32, height: 32 });
  byId("legend").replaceChildren(...kinds.map(([kind]) => html("span", {}, badge(swatch(kind)), kind)));
}

function drawTokens(frame, cards) {
  const crowds = new Map();
  for (const [role, card] of cards) if (card.at) crowds.set(card.cell, [...(crowds.get(card.cell) ?? []), role]);
  for (const role of cast) {
    const card = cards.get(role);
    role.token.style.display = card?.at ? "" : "none";
    if (!card?.at) continue;
    const crowd = crowds.get(card.cell);
    const angle = (crowd.indexOf(role) / crowd.length + 0.6) * 2 * Math.PI;
    const [spread, scale] = crowd.length > 1 ? [10, 0.62] : [0, 1];
    const [x, y] = centre(card.at);
    const place = `${x + spread * Math.cos(angle)}px, ${y + spread * Math.sin(angle)}px`;
    role.token.style.transform = `translate(${place}) scale(${scale})`;
    const active = role.name === frame.active ? "active" : "";
    role.token.setAttribute("class", `token ${colour(role.team)} ${card.status} ${active}`);
    role.token.querySelector(".left").setAttribute("width", 26 * Math.max(0, Math.min(1, card.health)));
    if (active) keepInView(byId("view"), role.token);
  }
}

function drawAction(step, cards) {
  const { move, strike, threat, active } = frames[step];
  const named = (name) => [...cards.keys()].find((role) => role.name === name);
  marks.replaceChildren();
  blows.replaceChildren();
  if (move && named(move[0])) {
    const mover = named(move[0]);
    const points = [cardAt(mover, step - 1)?.at, ...move[1]].filter(Boolean).map(centre).join(" ");
    marks.append(svg("polyline", { class: `trail ${colour(mover.team)}`, points }));
  }
  const [who, target, damage] = strike ?? [active, threat];
  const ends = [who, target].map((name) => cards.get(named(name))?.at);
  if (!ends.every(Boolean)) return;
  const missed = typeof damage === "number" ? "" : "missed";
  marks.append(svg("polyline", { class: `blow ${missed}`, points: ends.map(centre).join(" ") }));
  const [x, y] = centre(ends[1]);
  if (strike) blows.append(svg("text", { class: `damage ${missed}`, x, y: y - 22 }, missed ? "miss" : `−${damage}`));
}

// Sheets, story and timeline

function drawCard(role, card, frame) {
  role.card.hidden = !card;
  if (!card) return;
  role.card.className = `card ${colour(role.team)} ${card.status} ${role.name === frame.active ? "active" : ""}`;
  if (role.drawn === card) return;
  role.drawn = card;
  const boxes = (tier) => html("span", {}, ...[...tier].map((box) => html("i", {}, box === "." ? "" : box)));
  role.card.firstChild.replaceChildren(
    html("span", { class: "place" }, `${card.status === "up" ? "" : card.status} ${card.cell}`),
    html("b", {}, badge(shape(role.team)), role.name),
    html("div", { class: "track" }, ...card.track.map(boxes)),
    html("div", { class: "facts" }, card.facts.map((fact) => fact.join(" ").replaceAll(" ", "\u00a0")).join(" · ")),
    html("div", { class: "notes" }, card.notes.join(", ")),
  );
}

function keepInView(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 4;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

function drawChart() {
  const most = teams.reduce((high, [, hp]) => hp.reduce((a, b) => Math.max(a, b), high), 1);
  const line = (hp) => hp.map((left, n) => (left === hp[n - 1] ? "" : `H${n}V${most - left}`)).join("");
  filled(byId("chart"), { viewBox: `0 0 ${lastStep || 1} ${most}` }, [
    svg("path", { class: "round", d: rounds.length > 100 ? "" : rounds.map((n) => `M${n},0V${most}`).join("") }),
    ...teams.map(([team, hp]) => svg("path", { class: colour(team), d: `M0,${most - hp[0]}${line(hp)}H${lastStep}` })),
    svg("path", { id: "needle", d: `M0,0V${most}` }),
  ]);
}

let now = 0;
let timer = null;

function show(step) {
  now = Math.max(0, Math.min(lastStep, step));
  const frame = frames[now];
  if (board !== boards[frame.board]) {
    board = boards[frame.board];
    drawBoard();
  }
  const cards = new Map(cast.map((role) => [role, cardAt(role, now)]).filter(([, card]) => card));
  drawTokens(frame, cards);
  drawAction(now, cards);
  for (const role of cast) drawCard(role, cards.get(role), frame);
  document.querySelector(".step.now")?.classList.remove("now");
  const told = steps.findLast((element) => stepOf(element) <= now);
  if (told) {
    told.classList.add("now");
    keepInView(byId("story"), told);
  }
  const parts = [boards.length > 1 && board.name, `Round ${frame.round}`, `step ${now} of ${lastStep}`];
  byId("where").textContent = [...parts, frame.active && `${frame.active}'s turn`].filter(Boolean).join(" · ");
  byId("teams").replaceChildren(
    ...teams.map(([team, hp]) => html("span", { class: colour(team) }, badge(shape(team)), `${team}: ${hp[now]} HP`)),
  );
  byId("needle").setAttribute("transform", `translate(${now})`);
  byId("seek").value = now;
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing && now < lastStep ? setTimeout(advance, Number(byId("speed").value)) : null;
  byId("play").textContent = timer ? "Pause" : "Play";
}

function advance() {
  show(now + 1);
  setPlaying(true);
}

function seek(step) {
  show(step);
  setPlaying(false);
  history.replaceState(null, "", `#${now}`);
}

const after = (stops) => seek(stops.find((step) => step > now) ?? lastStep);
const before = (stops) => seek(stops.findLast((step) => step < now) ?? 0);
const buttons = {
  first: () => seek(0),
  back: () => seek(now - 1),
  on: () => seek(now + 1),
  round: () => after(rounds),
  moment: () => after(moments),
  last: () => seek(lastStep),
  play() {
    if (now === lastStep) show(0);
    setPlaying(!timer);
  },
};
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.on,
  End: buttons.last,
  " ": buttons.play,
  r: buttons.round,
  R: () => before(rounds),
  m: buttons.moment,
  M: () => before(moments),
};

for (const role of cast) {
  const bar = { x: -13, y: 15, width: 26, height: 3 };
  role.token = svg(
    "g",
    {},
    svg("title", {}, role.name),
    svg("circle", { class: "ring", r: 18.5 }),
    shape(role.team),
    svg("text", { class: "tag" }, tagOf(role.name)),
    svg("rect", { class: "lost", ...bar }),
    svg("rect", { class: "left", ...bar }),
  );
  const rows = [["team", role.team], ...role.sheet].flatMap(([key, text]) => [html("dt", {}, key), html("dd", {}, text)]);
  role.card = html("details", {}, html("summary", { title: "Show the whole sheet" }), html("dl", {}, ...rows));
  byId("sheets").append(role.card);
}
const teamOf = new Map(cast.map((role) => [role.name, role.team]));
for (const name of document.querySelectorAll(".name")) name.classList.add(colour(teamOf.get(name.textContent)));

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
byId("seek").addEventListener("input", (event) => seek(Number(event.target.value)));
byId("chart").addEventListener("click", (event) => {
  const box = byId("chart").getBoundingClientRect();
  seek(Math.round(((event.clientX - box.left) / box.width) * lastStep));
});
byId("story").addEventListener("click", (event) => {
  const element = event.target.closest(".step");
  if (element && getSelection().isCollapsed) seek(stepOf(element));
});
addEventListener("keydown", (event) => {
  const ownKey = event.target.matches?.(event.key === " " ? "button, summary, select" : "select");
  if (!Object.hasOwn(keys, event.key) || ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
const showLinked = () => show(parseInt(location.hash.slice(1), 10) || 0);
addEventListener("hashchange", showLinked);

drawChart();
showLinked();
