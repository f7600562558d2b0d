// The practice page. Python has worked out every reply, so marking here is only looking one up.
// Whatever a student types is shown with textContent, and so stays text.

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const [MISSED, NEW, DUE, SOLID] = settings.mostNeededFirst;
const SECONDS_IN_A_DAY = 86400;
const CLEAR = "Clear the record";

// The record. Each event has a key of its own, so two tabs never overwrite each other.

const EVENT_KEY = "mc-tutorial practice event ";
const TOPICS_KEY = "mc-tutorial practice topics";
let unsaved = [];

function withStorage(action) {
  try {
    action(window.localStorage);
    return true;
  } catch {
    byId("unstored").textContent =
      "This browser cannot store your record. You can practise, but it ends with this page.";
    return false;
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function isEvent(saved) {
  return (
    saved?.format === settings.format &&
    ["right", "missed", "skipped"].includes(saved.result) &&
    typeof saved.kind === "string" &&
    typeof saved.time === "number"
  );
}

function eventKeys(storage) {
  return Object.keys(storage).filter((key) => key.startsWith(EVENT_KEY));
}

function readEvents() {
  let stored = [];
  withStorage((storage) => {
    stored = eventKeys(storage).map((key) => parsed(storage.getItem(key)));
  });
  return [...stored.filter(isEvent), ...unsaved].sort((a, b) => a.time - b.time);
}

function addEvent(kind, seed, result) {
  // Events are put in order by their times, so no two may share one.
  const latest = readEvents().at(-1)?.time ?? 0;
  const time = Math.max(Date.now() / 1000, latest + 0.001);
  const event = { format: settings.format, kind, seed, result, time };
  const key = `${EVENT_KEY}${time} ${Math.random()}`;
  if (!withStorage((storage) => storage.setItem(key, JSON.stringify(event)))) unsaved.push(event);
}

function clearEvents() {
  unsaved = [];
  withStorage((storage) => {
    for (const key of eventKeys(storage)) storage.removeItem(key);
  });
}

// Which kind comes next, by the rules of helpers/course/schedule.py.

function standing(kind, events) {
  const tries = events.filter((event) => event.kind === kind.name && event.result !== "skipped");
  if (tries.length === 0) return NEW;
  let inARow = 0;
  for (const event of tries) inARow = event.result === "right" ? inARow + 1 : 0;
  if (inARow === 0) return MISSED;
  const days = settings.daysUntilDue * 2 ** Math.min(inARow - 1, settings.maxDoublings);
  return Date.now() / 1000 >= tries.at(-1).time + days * SECONDS_IN_A_DAY ? DUE : SOLID;
}

function nextKind(kinds, events) {
  const names = kinds.map((kind) => kind.name);
  const asked = events.map((event) => event.kind).filter((name) => names.includes(name));
  const lastTurn = (kind) => asked.lastIndexOf(kind.name);
  const longestWaitingFirst = [...kinds].sort((a, b) => lastTurn(a) - lastTurn(b));
  if (asked.length % 2 === 1 || kinds.length === 1) return longestWaitingFirst[0];
  const need = (kind) => settings.mostNeededFirst.indexOf(standing(kind, events));
  const others = longestWaitingFirst.filter((kind) => kind.name !== asked.at(-1));
  return others.sort((a, b) => need(a) - need(b))[0];
}

function chosenKinds() {
  const notebook = byId("notebook").value;
  const found = settings.kinds.filter((kind) => ["", String(kind.notebook)].includes(notebook));
  const mainPath = found.filter((kind) => !kind.further);
  return byId("further").checked || mainPath.length === 0 ? found : mainPath;
}

// Marking. A reply is [status, words].

function readNumber(typed) {
  const text = typed.normalize("NFKC").replace(new RegExp(settings.dash, "g"), "-").trim();
  const found = text.length <= settings.longestAnswer && text.match(settings.plainNumber);
  if (!found) return Number.NaN;
  const [, sign, grouped, digits, power, denominator, perCent] = found;
  const number = Number(`${sign}${grouped?.replace(/[, ]/g, "") ?? digits}e${power ?? 0}`);
  return number / Number(denominator ?? 1) / (perCent ? 100 : 1);
}

function replyTo(part, typed) {
  if (typed.trim() === "") return ["blank", ""];
  if (part.options) return part.options[Number(typed)][1];
  const number = readNumber(typed);
  const range = part.ranges.find(([low, high]) => low <= number && number <= high);
  return range ? range[2] : settings.unreadable;
}

function mark(parts, answers) {
  const marked = parts.map((part, k) => ({ part, reply: replyTo(part, answers[k]) }));
  marked.sort((a, b) => a.part.order - b.part.order);
  const withStatus = (status) => marked.filter(({ reply }) => reply[0] === status);
  if (withStatus("blank").length === parts.length) return ["blank", ""];
  if (withStatus("blank").length > 0) return ["unclear", settings.fillIn];
  const [first] = [...withStatus("unclear"), ...withStatus("wrong")];
  if (!first) return ["right", ""];
  const [status, words] = first.reply;
  return [status, first.part.isNamed ? `${first.part.label}: ${words}` : words];
}

// The page.

let current = null;
let nAsked = 0;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function addressOf(kind, seed) {
  return `#${encodeURIComponent(kind.name.replaceAll(" ", "-"))}/${seed}`;
}

async function unpack(kind) {
  const bytes = Uint8Array.from(atob(kind.packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function boxFor(part, k) {
  const name = `part${k}`;
  if (!part.options) {
    // A phone's number pad may lack a minus sign, or have a comma for a point.
    const box = element("input", { type: "text", name, spellcheck: false, autocapitalize: "off" });
    return element("label", {}, part.label, box);
  }
  const options = part.options.map(([words], value) =>
    element("label", {}, element("input", { type: "radio", name, value }), words),
  );
  return element("fieldset", {}, element("legend", {}, part.label), ...options);
}

function showFigure({ png, alt }) {
  const image = element("img", { src: `data:image/png;base64,${png}`, alt });
  byId("question").append(element("div", { className: "figure" }, image));
  if (image.parentElement.clientWidth < 500) {
    byId("question").append(element("p", { className: "caption" }, "Slide the figure to see it all."));
  }
}

async function ask(kind, seed) {
  const turn = ++nAsked;
  current = null;
  kind.questions ??= await unpack(kind);
  if (turn !== nAsked) return; // another was asked for meanwhile
  const question = kind.questions[seed];
  current = { kind, seed, question, isRecorded: false, isFinished: false };
  history.replaceState(null, "", addressOf(kind, seed));
  byId("title").textContent = `Notebook ${kind.notebook}: ${kind.title}`;
  byId("question").innerHTML = question.text;
  question.figures.forEach(showFigure);
  byId("parts").replaceChildren(...question.parts.map(boxFor));
  byId("worked").hidden = true;
  byId("worked").replaceChildren();
  say("", "");
}

function firstUnmetSeed(kind, events) {
  return events.filter((event) => event.kind === kind.name).length % kind.count;
}

function askNext() {
  const events = readEvents();
  const kind = nextKind(chosenKinds(), events);
  return ask(kind, firstUnmetSeed(kind, events));
}

function askFromAddress() {
  if (location.hash.length <= 1) return askNext();
  for (const kind of settings.kinds) {
    for (let seed = 0; seed < kind.count; seed++) {
      if (location.hash === addressOf(kind, seed)) return ask(kind, seed);
    }
  }
  byId("notice").textContent = "That address names no question on this page, so here is another.";
  return askNext();
}

function note(result) {
  if (!current.isRecorded) addEvent(current.kind.name, current.seed, result);
  current.isRecorded = true;
  // Reloading must not bring this question back, to be counted a second time.
  history.replaceState({ wasTried: true }, "");
}

function say(status, words) {
  const opening = status && `${settings.verdicts[status].replace(/^./, (c) => c.toUpperCase())}.`;
  byId("verdict").className = status;
  byId("verdict").textContent = [opening, words].filter(Boolean).join("\n");
  showRecord();
}

function showRecord() {
  const events = readEvents();
  const count = (result) => events.filter((event) => event.result === result).length;
  const nRight = count("right");
  byId("score").textContent = `Right first time: ${nRight} of ${nRight + count("missed")}`;
  const rows = chosenKinds().map((kind) => {
    const now = standing(kind, events);
    const href = addressOf(kind, firstUnmetSeed(kind, events));
    const name = element("td", {}, element("a", { href }, kind.title));
    if (now === MISSED) name.append(element("small", {}, `Reread ${kind.place}.`));
    return element("tr", {}, name, element("td", {}, now));
  });
  byId("standings").replaceChildren(...rows);
  byId("clear").textContent = CLEAR;
}

function answers() {
  const typed = new FormData(byId("form"));
  return current.question.parts.map((_, k) => typed.get(`part${k}`) ?? "");
}

function check() {
  const [status, words] = mark(current.question.parts, answers());
  if (status === "right") {
    note("right");
    current.isFinished = true;
    say(status, "Press Enter or Next for another.");
  } else if (status === "wrong") {
    note("missed");
    say(status, `${words}\nReread ${current.kind.place}.`);
  } else {
    say(status, words);
  }
}

function showAnswer() {
  note("missed");
  current.isFinished = true;
  byId("worked").innerHTML = current.question.worked;
  byId("worked").hidden = false;
  byId("worked").focus();
  if (byId("verdict").className !== "right") say("", `Reread ${current.kind.place}.`);
}

async function goOn() {
  note("skipped");
  byId("notice").textContent = "";
  await askNext();
  byId("title").focus(); // so that a screen reader starts on the question, and a phone scrolls to it
}

// Enter goes to the next empty part, or checks the answer, or goes on to the next question.
function onEnter(event) {
  const isInBox = event.target.matches("#parts input");
  if (!isInBox && !event.target.matches("#title, #worked")) return;
  event.preventDefault();
  const empty = byId("parts").children[answers().findIndex((typed) => typed.trim() === "")];
  if (current.isFinished) goOn();
  else if (empty && !empty.contains(event.target)) empty.querySelector("input").focus();
  else check();
}

// From the question's title, a student can simply start typing.
function onKey(event) {
  const isTyping = /^[-+.\d]$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  if (event.key === "Enter") onEnter(event);
  else if (isTyping && event.target === byId("title")) byId("parts").querySelector("input").focus();
}

function changeTopics() {
  const topics = { notebook: byId("notebook").value, further: byId("further").checked };
  withStorage((storage) => storage.setItem(TOPICS_KEY, JSON.stringify(topics)));
  if (current && chosenKinds().includes(current.kind)) showRecord();
  else askNext();
}

function restoreTopics() {
  withStorage((storage) => {
    const topics = parsed(storage.getItem(TOPICS_KEY));
    const isOffered = settings.kinds.some((kind) => String(kind.notebook) === topics?.notebook);
    byId("notebook").value = isOffered ? topics.notebook : "";
    byId("further").checked = topics?.further === true;
  });
}

function clear() {
  if (byId("clear").textContent === CLEAR) {
    byId("clear").textContent = "Press again to clear it";
    return;
  }
  clearEvents();
  showRecord();
}

function whenAsked(action) {
  return (event) => {
    if (event.type === "submit") event.preventDefault();
    if (current) action(event);
  };
}

byId("form").addEventListener("submit", whenAsked(check));
byId("show").addEventListener("click", whenAsked(showAnswer));
byId("next").addEventListener("click", whenAsked(goOn));
document.addEventListener("keydown", whenAsked(onKey));
byId("topics").addEventListener("change", changeTopics);
byId("clear").addEventListener("click", clear);
window.addEventListener("storage", showRecord);
window.addEventListener("hashchange", async () => {
  await askFromAddress();
  byId("title").focus();
});

restoreTopics();
if (!window.DecompressionStream) {
  byId("notice").textContent = "This page needs a browser from 2023 or later.";
} else if (history.state?.wasTried) {
  askNext();
} else {
  askFromAddress();
}
