"use strict";
// Every string from the log reaches the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const { frames, fights, boards, rows, cast, teams, meanings, auras, chances } = JSON.parse(byId("fight").textContent);
const lastStep = frames.length - 1;
const unfolding = document.body.classList.contains("unfolding"); // it shows nothing beyond the step reached
const steps = [...document.querySelectorAll(".step")];
const stepOf = (element) => Number(element.dataset.step);
const moments = steps.filter((element) => element.classList.contains("moment")).map(stepOf);
const rounds = [...frames.keys()].filter(
  (n) => !n || frames[n].round !== frames[n - 1].round || frames[n].fight !== frames[n - 1].fight,
);

const CELL = 40;
const FINGER = 24; // how far from a token, in pixels, a tap still means it
const GROUND_COLOURS = ["#e8710a", "#2a9df4", "#b05fd6", "#d6336c", "#12b886", "#c9b400"];
const SIGN_COLOURS = ["#c2410c", "#1d4ed8", "#047857", "#7e22ce", "#be185d", "#0e7490", "#854d0e", "#4b5563"];
const SIGN_PLACES = [[13, -13], [-13, -13], [0, -17]];
const SIGHT = "M-18,0a18,18 0 1,0 36,0a18,18 0 1,0 -36,0M-23,0h10M23,0h-10M0,-23v10M0,23v-10";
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

const at = (series, step) => series.findLast(([since]) => since <= step)?.[1];
const columnLabel = (n) => (n < 26 ? "" : columnLabel(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));

// Explanations

const meaningsOf = (name) => (at(meanings, now) ?? []).filter(([known]) => known === name);

function openDialog(kind, ...content) {
  setPlaying(false);
  const close = html("button", { class: "close" }, "Close");
  close.addEventListener("click", () => byId("sheet").close());
  byId("sheet").replaceChildren(html("div", { class: kind }, ...content, close));
  linkTerms(byId("sheet"), now);
  if (!byId("sheet").open) byId("sheet").showModal();
  close.focus({ preventScroll: true });
}

// `otherwise` serves for a name that has no definition, or none that the team understands.
function explanation(name, kind, otherwise) {
  const found = meaningsOf(name).filter((meaning) => !kind || meaning[1] === kind);
  return (found.length ? found : [[name, kind, otherwise, ""]]).flatMap(([, is, text, description]) => [
    html("h2", {}, name, " ", html("span", { class: "faint" }, is ?? "")),
    ...(description ? [html("p", { class: "speech" }, description)] : []),
    html("p", {}, text),
  ]);
}

const explain = (...parts) => openDialog("card up meaning", ...parts.flat());
const aboutGround = (ground) => explanation(ground.name, "terrain", ground.about);
const aboutAura = ([who, gives]) => [
  html("h2", {}, `The aura of ${who}`),
  html("p", {}, `It gives ${gives}.`),
  ...explanation(gives),
];

function keyEntry(swatch, words, about) {
  const entry = html("button", { class: "entry" }, badge(swatch), words);
  entry.addEventListener("click", () => explain(about()));
  return entry;
}

const patterns = new Map(
  meanings.map(([, known]) => {
    const names = known.map(([name]) => name).sort((a, b) => b.length - a.length);
    const any = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
    return [known, any && new RegExp(`(?<![\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "u")];
  }),
);

// Makes a button of each definition's name in some text.
function linkTerms(root, step) {
  const pattern = patterns.get(at(meanings, step));
  if (!pattern) return;
  const [walker, texts] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const parts = text.data.split(pattern);
    if (parts.length === 1 || text.parentElement.closest("button, h2, b, svg, .name, .speech")) continue;
    text.replaceWith(...parts.map((part, n) => (n % 2 ? html("button", { class: "term" }, part) : part)));
  }
}

// Each condition or other note keeps one sign, with letters of its own, from the step at which it first shows.
const signs = new Map();
const signsOf = (card) =>
  card.notes.map((note, n) => {
    const name = card.conditions[n] ?? note;
    const kind = card.conditions[n] ?? note.replace(/(?<=\p{L}.*)\d+/gu, "");
    if (!signs.has(kind)) {
      const [first = "?", ...rest] = name.match(/\p{L}|\p{N}/gu) ?? [];
      const tries = [...(name.match(/^[-+]\d/) ?? []), ...["", ...rest].map((next) => first.toUpperCase() + next)];
      const used = [...signs.values()].map((sign) => sign.letters);
      const letters = tries.find((each) => !used.includes(each)) ?? `${signs.size}`;
      signs.set(kind, { letters, fill: SIGN_COLOURS[signs.size % SIGN_COLOURS.length] });
    }
    return { ...signs.get(kind), name, isCondition: n < card.conditions.length };
  });

function drawSign({ letters, fill, isCondition }, [x, y], scale = 1) {
  const plate = svg("rect", { x: -7.5, y: -7.5, width: 15, height: 15, rx: isCondition ? 7.5 : 2, fill });
  const text = svg("text", { "font-size": letters.length > 1 ? 9 : 11 }, letters);
  return svg("g", { class: "sign", transform: `translate(${x},${y}) scale(${scale})` }, plate, text);
}

// The map

let board, zones, marks, blows;

function centre([column, row]) {
  if (board.grid !== "hex") return [column * CELL, row * CELL];
  return [(column + (row % 2) / 2) * CELL, (row * CELL * Math.sqrt(3)) / 2];
}

function corners(cell) {
  const [[x, y], half, side] = [centre(cell), CELL / 2, CELL / Math.sqrt(3)];
  const hexagon = [[0, -side], [half, -side / 2], [half, side / 2], [0, side], [-half, side / 2], [-half, -side / 2]];
  const square = [[-half, -half], [half, -half], [half, half], [-half, half]];
  return (board.grid === "hex" ? hexagon : square).map(([dx, dy]) => `${x + dx},${+(y + dy).toFixed(1)}`);
}

const outlineOf = (cells) => cells.map((cell) => `M${corners(cell).join("L")}z`).join("");

// A tint, with a line round its outside. Two cells that touch share an edge, in opposite directions.
function zone(kind, cells) {
  const edges = new Set();
  for (const ring of cells.map(corners)) {
    ring.forEach((from, n) => {
      const to = ring[(n + 1) % ring.length];
      if (!edges.delete(`M${to}L${from}`)) edges.add(`M${from}L${to}`);
    });
  }
  const rim = svg("path", { class: "rim", d: [...edges].join("") });
  return svg("g", { class: kind }, svg("path", { class: "tint", d: outlineOf(cells) }), rim);
}

const sight = ([x, y]) => svg("path", { class: "aim", transform: `translate(${x},${y})`, d: SIGHT });

function groundShape(ground, d) {
  const path = svg("path", { class: `cell ${ground.like} ${"own" in ground ? "own" : ""}`, d });
  if ("own" in ground) {
    const usual = GROUND_COLOURS[ground.own % GROUND_COLOURS.length];
    path.style.setProperty("--ground", CSS.supports("color", ground.colour) ? ground.colour : usual);
  }
  return path;
}

function groundMarks(ground, places) {
  if (!("own" in ground || "~+".includes(ground.mark))) return [];
  return places.map(([x, y]) => svg("text", { class: `mark ${"own" in ground ? "own" : ""}`, x, y }, ground.mark));
}

function drawBoard() {
  const cells = board.rows.map((number) => [...rows[number]]);
  const places = new Map(board.legend.map(({ mark }) => [mark, []]));
  cells.forEach((line, row) => line.forEach((mark, column) => places.get(mark).push([column, row])));
  const floor = svg("g", {});
  for (const ground of board.legend) {
    const where = places.get(ground.mark);
    floor.append(groundShape(ground, outlineOf(where)));
    for (const mark of groundMarks(ground, where.map(centre))) floor.append(mark);
  }
  floor.append(
    ...cells[0].map((_, column) => svg("text", { class: "axis", x: column * CELL, y: -32 }, columnLabel(column))),
    ...cells.map((_, row) => svg("text", { class: "axis", x: -32, y: centre([0, row])[1] }, row + 1)),
  );
  const width = cells[0].length * CELL + (board.grid === "hex" ? CELL / 2 : 0) + 28;
  const height = centre([0, cells.length - 1])[1] + 70;
  const map = byId("map");
  map.setAttribute("viewBox", `-44 -44 ${width} ${height}`);
  map.style.minWidth = `${width * 0.35}px`;
  map.style.minHeight = `${height * 0.35}px`;
  byId("view").style.setProperty("--shape", width / height);
  [zones, marks, blows] = [svg("g", {}), svg("g", {}), svg("g", {})];
  map.replaceChildren(floor, zones, marks, ...cast.map((role) => role.token), blows);
  const entry = (ground) => {
    const swatch = svg("g", {}, groundShape(ground, "M-16,-16h32v32h-32z"), ...groundMarks(ground, [[0, 0]]));
    return keyEntry(swatch, ground.name + (ground.facts ? ` (${ground.facts})` : ""), () => aboutGround(ground));
  };
  const ownFirst = [...board.legend].sort((a, b) => ("own" in b) - ("own" in a));
  byId("legend").replaceChildren(...ownFirst.map(entry));
}

// By where a token is going, since it is still on its way there.
function follow(x, y) {
  const point = new DOMPoint(x, y).matrixTransform(byId("map").getScreenCTM());
  keepInView(byId("view"), new DOMRect(point.x - CELL / 2, point.y - CELL / 2, CELL, CELL));
}

function explainCell(x, y) {
  const point = new DOMPoint(x, y).matrixTransform(byId("map").getScreenCTM().inverse());
  const row = Math.round(point.y / centre([0, 1])[1]);
  const column = Math.round((point.x - centre([0, row])[0]) / CELL);
  const mark = [...(rows[board.rows[row]] ?? "")][column];
  const ground = board.legend.find((each) => each.mark === mark);
  const here = at(auras, now).filter(([, , cells]) => cells.some(([c, r]) => c === column && r === row));
  if (ground) explain(aboutGround(ground), ...here.map(aboutAura));
}

function roleNear(x, y) {
  let [nearest, least] = [null, Infinity];
  for (const role of cast) {
    if (!at(role.cards, now)?.at) continue;
    const box = role.token.getBoundingClientRect();
    const distance = Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    if (distance < Math.min(least, Math.max(FINGER, box.width / 2))) [nearest, least] = [role, distance];
  }
  return nearest;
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
    const all = signsOf(card);
    const shown = all.length > 3 ? [...all.slice(0, 2), { letters: `+${all.length - 2}`, fill: "#111" }] : all;
    role.token.lastChild.replaceChildren(...shown.map((sign, n) => drawSign(sign, SIGN_PLACES[n])));
    role.token.setAttribute("class", `token ${colour(role.team)} ${card.status} ${active}`);
    role.token.querySelector(".left").setAttribute("width", 26 * Math.max(0, Math.min(1, card.health)));
    if (active) follow(x, y);
  }
}

function drawAction(step, cards) {
  const { move, strikes, threat, active, aimed } = frames[step];
  const named = (name) => [...cards.keys()].find((role) => role.name === name);
  marks.replaceChildren();
  blows.replaceChildren();
  if (move && named(move[0])) {
    const mover = named(move[0]);
    const points = [at(mover.cards, step - 1)?.at, ...move[1]].filter(Boolean).map(centre).join(" ");
    marks.append(svg("polyline", { class: `trail ${colour(mover.team)}`, points }));
  }
  for (const [who, target, damage] of strikes ?? [[active, threat]]) {
    const ends = [who, target].map((name) => cards.get(named(name))?.at);
    if (!ends[1]) continue;
    const [x, y] = centre(ends[1]);
    const missed = typeof damage === "number" ? "" : "missed";
    if (aimed && who === active) ends[1] = aimed[0];
    if (ends[0]) marks.append(svg("polyline", { class: `blow ${missed}`, points: ends.map(centre).join(" ") }));
    const words = missed ? "miss" : damage ? `−${damage}` : "hit";
    if (strikes) blows.append(svg("text", { class: `damage ${missed}`, x, y: y - 22 }, words));
  }
}

// Areas and auras, and the key to them and to the signs on the tokens.
function drawZones(frame, cards) {
  const key = new Map();
  const swatch = (kind) => svg("g", { transform: "scale(.8)" }, zone(kind, [[0, 0]]));
  zones.replaceChildren();
  for (const aura of at(auras, now)) {
    const kind = `aura ${colour([...cards.keys()].find((role) => role.name === aura[0]).team)}`;
    const words = `${aura[0]}'s aura: ${aura[1]}`;
    zones.append(zone(kind, aura[2]));
    key.set(words, keyEntry(swatch(kind), words, () => aboutAura(aura)));
  }
  if (frame.aimed) {
    const [cell, area] = frame.aimed;
    const about = () => explanation("area", null, "The action falls on these cells. The cross marks its aim.");
    zones.append(zone("area", area));
    blows.prepend(sight(centre(cell)));
    key.set("area", keyEntry(swatch("area"), "area", about));
    key.set("aim", keyEntry(svg("g", { transform: "scale(.7)" }, sight([0, 0])), `aimed at ${columnLabel(cell[0])}${cell[1] + 1}`, about));
  }
  const borne = [...cards].flatMap(([role, card]) => (card.at ? signsOf(card).map((sign) => [sign, role]) : []));
  for (const [sign] of borne) {
    const about = () => {
      const who = borne.filter(([each]) => each.name === sign.name).map(([, role]) => role.name);
      const unknown = sign.isCondition ? "The team does not know what it does." : "";
      return [...explanation(sign.name, sign.isCondition ? "condition" : "note", unknown), `Now on: ${who.join(", ")}.`];
    };
    if (!key.has(`sign ${sign.name}`)) key.set(`sign ${sign.name}`, keyEntry(drawSign(sign, [0, 0], 2.2), sign.name, about));
  }
  byId("signs").replaceChildren(...key.values());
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
  linkTerms(role.card, now);
}

function openSheet(role) {
  const [summary, sheet] = [...role.card.children].map((part) => part.cloneNode(true));
  openDialog(role.card.className, ...summary.childNodes, sheet);
}

let told = steps.length - 1;

// It touches only the steps that change, since restyling all of a long story takes seconds.
function drawStory(reached) {
  steps[told]?.classList.remove("now");
  for (let n = Math.min(told, reached) + 1; n <= Math.max(told, reached); n++) {
    steps[n].classList.toggle("later", n > reached);
  }
  told = reached;
  if (told < 0) return;
  steps[told].classList.add("now");
  keepInView(byId("story"), steps[told].getBoundingClientRect());
}

// The action in hand, for a screen with no room for the story beside the map. It loses its dice if it is long.
function drawCaption() {
  const caption = byId("caption");
  const recent = steps.slice(Math.max(0, told - 7), told + 1);
  const begun = recent.findLastIndex((step) => step.firstChild.matches(".depth0, .depth1"));
  caption.classList.remove("brief");
  caption.replaceChildren(...recent.slice(Math.max(0, begun)).map((step) => step.cloneNode(true)));
  caption.classList.toggle("brief", caption.getBoundingClientRect().bottom + scrollY > innerHeight);
}

function keepInView(pane, inner) {
  const outer = pane.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 4;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

let plotted = chances?.teams ?? teams;

function drawChart() {
  const ofHp = plotted === teams;
  const end = unfolding ? now : lastStep;
  const drawn = plotted.map(([team, series]) => [team, series.filter(([step]) => step <= end)]);
  const most = ofHp ? drawn.reduce((high, [, hp]) => hp.reduce((a, [, left]) => Math.max(a, left), high), 1) : 100;
  const turn = ([step, left], absent) => {
    if (left === null) return absent ? "" : `H${step}`;
    return absent ? `M${step},${most - left}` : `H${step}V${most - left}`;
  };
  const line = (hp) =>
    hp.map((change, n) => turn(change, !n || hp[n - 1][1] === null)).join("") +
    ((hp.at(-1)?.[1] ?? null) === null ? "" : `H${end}`);
  const begun = rounds.filter((step) => step <= end);
  const about = `Each team's ${ofHp ? "HP" : "chance to win"} over the fight`;
  byId("chart").replaceChildren();
  filled(byId("chart"), { viewBox: `0 0 ${lastStep || 1} ${most}`, "aria-label": about }, [
    svg("path", { class: "round", d: begun.length > 100 ? "" : begun.map((n) => `M${n},0V${most}`).join("") }),
    ...(chances ? [svg("path", { class: "turn", d: `M${chances.turn},0V${most}` })] : []),
    ...drawn.map(([team, series]) => svg("path", { class: colour(team), d: line(series) })),
    svg("path", { id: "needle", d: `M0,0V${most}` }),
  ]);
}

let now = 0;
let timer = null;

function show(step) {
  now = Math.max(0, Math.min(lastStep, step));
  const frame = frames[now];
  if (board !== at(boards, now)) {
    board = at(boards, now);
    drawBoard();
  }
  const cards = new Map(cast.map((role) => [role, at(role.cards, now)]).filter(([, card]) => card));
  drawTokens(frame, cards);
  drawAction(now, cards);
  drawZones(frame, cards);
  for (const role of cast) drawCard(role, cards.get(role), frame);
  document.body.classList.add("started");
  drawStory(steps.findLastIndex((element) => stepOf(element) <= now));
  document.body.classList.toggle("finished", now === lastStep);
  if (unfolding) drawChart();
  const fight = (unfolding ? frame.fight > 0 : Object.keys(fights).length > 1) && fights[frame.fight];
  const place = unfolding ? `step ${now}` : `step ${now} of ${lastStep}`;
  const parts = [`Round ${frame.round}`, place, frame.active && `${frame.active}'s turn`, fight];
  if (now === chances?.turn) parts.splice(2, 0, "the turning point");
  byId("where").textContent = parts.filter(Boolean).join(" · ");
  const unit = plotted === teams ? " HP" : "% to win";
  const present = plotted.map(([team, hp]) => [team, at(hp, now) ?? null]).filter(([, left]) => left !== null);
  byId("teams").replaceChildren(
    ...present.map(([team, left]) => html("span", { class: colour(team) }, badge(shape(team)), `${team}: ${left}${unit}`)),
  );
  drawCaption();
  byId("link").textContent = "Link to step";
  byId("needle").setAttribute("transform", `translate(${now})`);
  byId("seek").value = now;
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing && now < lastStep ? setTimeout(advance, Number(byId("speed").value)) : null;
  byId("play").textContent = timer ? "Pause" : "Play";
  try {
    if (location.hash !== `#${now}`) history.replaceState(null, "", `#${now}`);
  } catch {
    // Safari allows only so many changes a minute, and a page in a sandbox none.
  }
}

async function copyLink() {
  setPlaying(false);
  const address = `${location.href.split("#")[0]}#${now}`;
  try {
    await navigator.clipboard.writeText(address);
    byId("link").textContent = "Copied";
  } catch {
    prompt(`This address opens the page at step ${now}:`, address);
  }
}

function advance() {
  show(now + 1);
  setPlaying(true);
}

function seek(step) {
  show(step);
  setPlaying(false);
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
  link: copyLink,
  turn: () => chances && seek(chances.turn),
  plot() {
    plotted = plotted === teams ? chances.teams : teams;
    byId("plot").textContent = plotted === teams ? "Chart odds" : "Chart HP";
    drawChart();
    show(now);
  },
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
  t: buttons.turn,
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
    svg("g", {}),
  );
  const lines = [["Team", role.team], ...role.sheet].flatMap(([key, text]) =>
    text === null ? [html("dt", { class: "group" }, key)] : [html("dt", {}, key), html("dd", {}, text)],
  );
  role.card = html("details", {}, html("summary", { title: "Show the whole sheet" }), html("dl", {}, ...lines));
  byId("sheets").append(role.card);
}
for (const step of steps) linkTerms(step, stepOf(step));
const noted = cast.flatMap((role) => role.cards).filter(([, card]) => card?.notes.length);
for (const [, card] of noted.sort(([a], [b]) => a - b)) signsOf(card);
const teamOf = new Map(cast.map((role) => [role.name, role.team]));
for (const name of document.querySelectorAll(".name")) name.classList.add(colour(teamOf.get(name.textContent)));

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
byId("seek").addEventListener("input", (event) => seek(Number(event.target.value)));
byId("view").addEventListener("click", (event) => {
  const role = roleNear(event.clientX, event.clientY);
  if (role) openSheet(role);
  else explainCell(event.clientX, event.clientY);
});
addEventListener(
  "click",
  (event) => {
    if (!event.target.matches(".term")) return;
    event.preventDefault(); // the card does not open, and the story does not go to that step
    event.stopPropagation();
    explain(explanation(event.target.textContent, null, "It is defined in another part of the fight."));
  },
  { capture: true },
);
byId("sheet").addEventListener("click", (event) => event.target === byId("sheet") && byId("sheet").close());
byId("story").addEventListener("click", (event) => {
  const element = event.target.closest(".step");
  if (!element || !getSelection().isCollapsed) return;
  seek(stepOf(element));
  if (byId("caption").offsetParent) scrollTo(0, 0); // on a phone the map is above the story
});

// Space plays whatever has the focus, and Enter presses a button.
function isOurs(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("sheet").open) return false;
  return Object.hasOwn(keys, event.key) && (event.key === " " || event.target !== byId("speed"));
}
addEventListener("keydown", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("keyup", (event) => isOurs(event) && event.preventDefault());
addEventListener("resize", () => show(now));
const showLinked = () => show(parseInt(location.hash.slice(1), 10) || 0);
addEventListener("hashchange", showLinked);

if (chances) {
  byId("turn").title = `${chances.verdict} (T)`;
  byId("about").append(` ${chances.verdict}`);
}
drawChart();
if (!chances) for (const id of ["turn", "plot"]) byId(id).remove();
showLinked();
