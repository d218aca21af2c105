// Sends the form to the server and shows what comes back. All the numbers and pictures are the server's.

const byId = (id) => document.getElementById(id);
const form = byId("settings");
const fields = form.elements;
const SETTINGS = ["step", "tolerance", "intercept", "slope", "batch"];

let run = null; // the server's description of the current run
let epoch = 0;
let playing = false;
let typing = null;
let filled = {}; // what the last preset put in the form

// One job runs at a time, in order. A newer job of the same kind replaces one that is still waiting.
const waiting = new Map();
let working = false;

async function enqueue(kind, job) {
  waiting.delete(kind);
  waiting.set(kind, job);
  if (working) return;
  working = true;
  document.body.setAttribute("aria-busy", "true");
  for (const [name, next] of waiting) {
    waiting.delete(name);
    await next().catch(complain);
  }
  working = false;
  document.body.setAttribute("aria-busy", String(typing !== null));
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw { problem: "The playground has stopped. Start it again with: lsqport playground" };
  });
  if (response.status === 410) return null;
  const answer = await response.json().catch(() => ({ problem: "The playground could not do that. See its terminal." }));
  if (!response.ok) throw answer;
  return answer;
}

const post = (path, type, body) => ask(path, { method: "POST", headers: { "Content-Type": type }, body });

function complain(answer) {
  setPlaying(false);
  showColumns(answer);
  byId("problem").textContent = answer.problem ?? String(answer);
  document.querySelector("main").classList.toggle("stale", !run);
}

function show({ markup, text }) {
  for (const [id, value] of Object.entries(markup)) byId(id).innerHTML = value;
  for (const [id, value] of Object.entries(text)) byId(id).textContent = value;
}

function showColumns(answer) {
  for (const axis of answer.columns ? ["x", "y"] : []) {
    fields[axis].replaceChildren(...answer.columns.map((name) => new Option(name, name, false, name === answer[axis])));
  }
}

async function startRun() {
  run = await post("runs", "application/json", JSON.stringify(Object.fromEntries(new FormData(form)))).catch((answer) => {
    run = null; // what is on show no longer matches the form
    throw answer;
  });
  byId("problem").textContent = "";
  document.querySelector("main").classList.remove("stale");
  show(run);
  showColumns(run);
  for (const name of SETTINGS) fields[name].placeholder = run.used[name];
  if (document.activeElement !== byId("dial")) byId("dial").value = Math.log10(run.step / run.limit);
  byId("scrubber").max = run.epochs;
  byId("lesson").classList.toggle("diverges", run.diverges);
  byId("remedy").hidden = !run.diverges;
  byId("remedy").textContent = `Use ${run.remedy}`;
  for (const link of document.querySelectorAll("[data-export]")) link.href = `runs/${run.id}/${link.dataset.export}`;
  await Promise.all([...document.querySelectorAll("[data-code]")].map(showCode));
  if (run.diverges) epoch = run.epochs; // the lesson is in seeing it fly apart
  await showEpoch();
}

async function showEpoch() {
  if (!run) return;
  byId("problem").textContent = "";
  byId("scrubber").value = epoch = Math.min(epoch, run.epochs);
  const frame = await ask(`runs/${run.id}/epochs/${epoch}`);
  return frame ? show(frame) : startRun();
}

async function showCode(details) {
  if (details.open && run) details.querySelector("pre").textContent = await (await fetch(`runs/${run.id}/${details.dataset.code}`)).text();
}

// Whoever is looking at the end of a run sees the end of the next. Anyone else starts from its beginning.
function changed({ restart = false } = {}) {
  clearTimeout(typing);
  typing = null;
  setPlaying(false);
  epoch = !restart && run && epoch > 0 && epoch >= run.epochs ? Infinity : 0;
  const method = fields.method.value;
  fields.batch.disabled = method !== "minibatch";
  fields.step.disabled = fields.tolerance.disabled = byId("dial").disabled = method === "newton";
  enqueue("run", startRun);
}

function goTo(target) {
  if (typing !== null) changed({ restart: true });
  epoch = Math.max(0, target());
  enqueue("epoch", showEpoch);
}

function setPlaying(on) {
  clearInterval(playing);
  playing = on && setInterval(advance, 150);
  byId("play").textContent = on ? "Pause" : "Play";
  byId("readout").setAttribute("aria-live", on ? "off" : "polite");
}

function advance() {
  if (!run || epoch >= run.epochs) return setPlaying(false);
  goTo(() => epoch + Math.max(1, Math.floor(epoch / 15))); // faster as there is less to see
}

function fill(values) {
  filled = { ...values };
  for (const name of ["data", "x", "y", "decimal", ...SETTINGS]) fields[name].value = values[name] ?? "";
  fields.standardise.checked = false;
  changed({ restart: true });
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.id === "upload") return;
  if (target.id === "dial" && run) fields.step.value = Number((run.limit * 10 ** target.value).toPrecision(3));
  if (target.name === "standardise") fields.step.value = fields.tolerance.value = ""; // they were in other units
  if (target.name === "data") {
    // A preset's settings suit only its own data. Those that the user typed stay.
    for (const name of SETTINGS) if (fields[name].value === filled[name]) fields[name].value = "";
    filled = {};
  }
  if (!target.matches("textarea, input:not([type])")) return changed();
  clearTimeout(typing);
  typing = setTimeout(() => changed({ restart: target.name === "data" }), 350);
  document.body.setAttribute("aria-busy", "true");
});

const moves = { reset: () => 0, back: () => epoch - 1, forward: () => epoch + 1, end: () => Infinity };
for (const [id, target] of Object.entries(moves)) {
  byId(id).addEventListener("click", () => {
    setPlaying(false);
    goTo(target);
  });
}
byId("scrubber").addEventListener("input", ({ target }) => goTo(() => Number(target.value)));
byId("play").addEventListener("click", () => {
  if (!playing && run && epoch >= run.epochs) goTo(() => 0);
  setPlaying(!playing);
});
byId("remedy").addEventListener("click", () => {
  fields.step.value = run.remedy;
  byId("forward").focus();
  changed();
});
byId("surface-view").addEventListener("click", ({ clientX, clientY }) => {
  const box = byId("surface-view").querySelector(".panel").getBoundingClientRect();
  const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  if (!run || shares.some((share) => share < 0 || share > 1)) return;
  enqueue("start", async () => {
    const start = await ask(`runs/${run.id}/start/${shares.map((share) => share.toFixed(4)).join("/")}`);
    for (const [name, value] of Object.entries(start ?? {})) fields[name].value = value;
    changed();
  });
});
byId("upload").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (file) enqueue("upload", async () => fill(await post("upload", "application/octet-stream", file).finally(() => (target.value = ""))));
});
for (const details of document.querySelectorAll("[data-code]")) {
  details.addEventListener("toggle", () => enqueue(details.dataset.code, () => showCode(details)));
}

enqueue("presets", async () => {
  const presets = await ask("presets");
  for (const button of document.querySelectorAll("[data-preset]")) {
    button.addEventListener("click", () => fill(presets[button.dataset.preset]));
  }
  fill(presets.post);
});
