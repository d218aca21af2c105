// An action only changes the form or notes a wish. One loop then brings the page up to date with them,
// and drops any answer to a form that has since changed. So the last action always wins.

import { ask, askAbout, makeRun, upload } from "./server.js";
import * as settings from "./settings.js";
import { byId, download, show, showChoices, showColumns, showProblem, showRun } from "./view.js";

const { form, fields, NUMBERS } = settings;
const TYPING_PAUSE = 350; // milliseconds
const presets = await ask("presets");

let run = null; // the run of the form that was last answered, or null if that was refused
let lastGoodRun = null; // its limit serves the dial while a field is wrong
let answered = null; // that form
let epoch = 0;
let moves = []; // each takes an epoch and the run, and gives the next epoch
let errands = []; // each needs the run that is on screen
let playing = null;
let typing = null;
let sharing = null;
let isWorking = false;
let isBehind = false;
let filled = {}; // what the last preset put in the form
let inOtherUnits = {}; // the step and tolerance from before Standardise was last switched
let uploaded = null;
let edits = 0;

const currentForm = () => JSON.stringify(settings.readSettings());

async function refresh() {
  isBehind = true;
  document.body.ariaBusy = "true";
  if (isWorking) return;
  isWorking = true;
  while (isBehind && typing === null) {
    isBehind = false;
    await update().catch(complain);
  }
  isWorking = false;
  document.body.ariaBusy = String(typing !== null);
}

async function update() {
  if (currentForm() !== answered && !(await startRun())) return;
  const wishes = moves.splice(0);
  const jobs = errands.splice(0);
  if (!run) return setPlaying(false);
  for (const move of wishes) epoch = Math.max(0, Math.min(move(epoch, run), run.epochs));
  show(await askAbout(run, `epochs/${epoch}`));
  showProblem({});
  if (!moves.length) byId("scrubber").value = epoch;
  for (const details of document.querySelectorAll("[data-code][open]")) {
    const code = details.querySelector("pre");
    code.textContent ||= (await askAbout(run, details.dataset.code)).content;
  }
  for (const job of jobs) await job(run);
}

// Returns whether the answer was still wanted when it came.
async function startRun() {
  const sent = currentForm();
  const answer = await makeRun(sent).catch((refusal) => refusal);
  if (sent !== currentForm()) return false;
  showColumns(answer);
  run = answer.id ? answer : null;
  lastGoodRun = run ?? lastGoodRun;
  answered = run ? currentForm() : null;
  showRun(run);
  showProblem(answer);
  return true;
}

function complain(answer) {
  setPlaying(false);
  showProblem({ problem: answer.problem ?? String(answer) });
}

// Whoever is looking at the end of a run sees the end of the next, and so does anyone whose run flies apart.
function changed({ restart = false, pause = 0 } = {}) {
  const staysAtEnd = !restart && lastGoodRun && epoch > 0 && epoch >= lastGoodRun.epochs;
  edits += 1;
  setPlaying(false);
  moves = [(_, next) => (staysAtEnd || next.diverges ? Infinity : 0)];
  errands = [];
  fields.batch.disabled = fields.method.value !== "minibatch";
  fields.step.disabled = byId("dial").disabled = fields.method.value === "newton";
  clearTimeout(sharing);
  sharing = setTimeout(() => settings.keepInAddress(presets), 250); // browsers limit how often
  clearTimeout(typing);
  typing = pause ? setTimeout(catchUp, pause) : null;
  refresh();
}

function catchUp() {
  clearTimeout(typing);
  typing = null;
  refresh();
}

function goTo(move) {
  moves.push(move);
  catchUp();
}

function withRun(job) {
  errands.push(job);
  catchUp();
}

function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(advance, 150) : null;
  byId("play").textContent = on ? "Pause" : "Play";
  byId("readout").ariaLive = on ? "off" : "polite";
}

function advance() {
  if (isWorking) return;
  if (!run || epoch >= run.epochs) return setPlaying(false);
  goTo((now) => now + Math.max(1, Math.floor(now / 15))); // faster as there is less to see
}

function fill(values) {
  filled = { ...values };
  inOtherUnits = {};
  answered = null;
  byId("sheets").hidden = true;
  settings.writeSettings(values);
  changed({ restart: true });
}

// A preset's settings suit only its own data, and so does a way of reading them. What the user typed stays.
function dataChanged(how) {
  for (const name of NUMBERS) {
    if (fields[name].value === filled[name]) fields[name].value = "";
  }
  filled = {};
  inOtherUnits = {};
  const isCorrection = /^(insertText|insertLineBreak|delete)/.test(how) && fields.data.value.length > 1;
  if (!isCorrection) fields.decimal.value = fields.dates.value = "";
}

function switchUnits() {
  for (const name of ["step", "tolerance"]) {
    [fields[name].value, inOtherUnits[name]] = [inOtherUnits[name] ?? "", fields[name].value];
  }
}

async function load(file, sheet) {
  const editsBefore = ++edits;
  document.body.ariaBusy = "true";
  const answer = await upload(file, sheet).catch((refusal) => refusal);
  if (edits !== editsBefore) return;
  if (answer.problem) {
    document.body.ariaBusy = String(isWorking);
    return complain(answer);
  }
  uploaded = file;
  fill({ data: answer.data });
  showChoices(byId("sheet"), answer.sheets, answer.sheet);
  byId("sheets").hidden = answer.sheets.length < 2;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target, inputType }) => {
  if (target.id === "upload" || target.id === "sheet") return;
  if (target.id === "dial" && lastGoodRun) {
    const step = 0.99 * lastGoodRun.limit * 10 ** target.value; // so that the limit's own mark still works
    fields.step.value = Number(step.toPrecision(3));
  }
  if (target.name === "standardise") switchUnits();
  if (target.name === "data") dataChanged(inputType);
  fields.view.value = "";
  const isTyped = target.matches("textarea, input:not([type])");
  changed({ restart: target.name === "data", pause: isTyped ? TYPING_PAUSE : 0 });
});

const buttons = { reset: () => 0, back: (now) => now - 1, forward: (now) => now + 1, end: () => Infinity };
for (const [id, move] of Object.entries(buttons)) {
  byId(id).addEventListener("click", () => {
    setPlaying(false);
    goTo(move);
  });
}
byId("scrubber").addEventListener("input", ({ target }) => {
  const chosen = Number(target.value);
  goTo(() => chosen);
});
byId("play").addEventListener("click", () => {
  setPlaying(!playing);
  if (playing) goTo((now, { epochs }) => (now >= epochs ? 0 : now));
});
byId("remedy").addEventListener("click", () => {
  fields.step.value = lastGoodRun.remedy;
  byId("forward").focus();
  changed();
});
byId("surface-view").addEventListener("click", ({ clientX, clientY }) => {
  const box = byId("surface-view").querySelector(".panel").getBoundingClientRect();
  const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  if (shares.some((share) => share < 0 || share > 1)) return;
  const editsBefore = edits;
  withRun(async (shown) => {
    const start = await askAbout(shown, `start/${epoch}/${shares.map((share) => share.toFixed(4)).join("/")}`);
    if (edits !== editsBefore) return;
    for (const [name, value] of Object.entries(start)) fields[name].value = value;
    changed();
    moves = [() => 0];
  });
});
byId("upload").addEventListener("change", ({ target }) => {
  if (target.files.length) load(target.files[0]).finally(() => (target.value = ""));
});
byId("sheet").addEventListener("change", ({ target }) => load(uploaded, target.value));
for (const button of document.querySelectorAll("[data-preset]")) {
  button.addEventListener("click", () => fill(presets[button.dataset.preset]));
}
for (const button of document.querySelectorAll("[data-export]")) {
  const name = button.dataset.export;
  button.addEventListener("click", () => withRun(async (shown) => download(name, (await askAbout(shown, name)).content)));
}
for (const details of document.querySelectorAll("[data-code]")) {
  const button = details.querySelector("[data-copy]");
  details.addEventListener("toggle", catchUp);
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  button.addEventListener("click", () => {
    withRun(async () => {
      await navigator.clipboard.writeText(details.querySelector("pre").textContent);
      button.textContent = "Copied";
    });
  });
}
addEventListener("hashchange", () => fill(settings.fromAddress(presets)));
addEventListener("pagehide", () => settings.keepInTab(epoch));

const kept = settings.fromTab();
fill(kept?.values ?? settings.fromAddress(presets));
filled = Object.values(presets).find((preset) => preset.data === fields.data.value) ?? {};
if (kept) goTo(() => kept.epoch);
