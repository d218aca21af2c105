// Shows the server's answers. All the numbers and pictures are the server's.

import { fields, NUMBERS } from "./settings.js";

export const byId = (id) => document.getElementById(id);

export function show({ markup, text }) {
  for (const [id, value] of Object.entries(markup)) byId(id).innerHTML = value;
  for (const [id, value] of Object.entries(text)) byId(id).textContent = value;
}

export function showChoices(select, names, chosen) {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

export function showColumns(answer) {
  if (!answer.columns) return;
  for (const axis of ["x", "y"]) showChoices(fields[axis], answer.columns, answer[axis]);
}

export function showProblem({ problem = "", line }) {
  byId("problem").textContent = problem;
  fields.data.classList.toggle("marked", Boolean(line));
  if (!line) return;
  fields.data.style.setProperty("--line", line);
  if (document.activeElement !== fields.data) {
    fields.data.scrollTop = (line - 2) * parseFloat(getComputedStyle(fields.data).lineHeight);
  }
}

// With no run, what is on show no longer matches the form, and cannot be taken away.
export function showRun(run) {
  document.querySelector("main").classList.toggle("stale", !run);
  for (const button of document.querySelectorAll("[data-export], [data-copy]")) button.disabled = !run;
  for (const code of document.querySelectorAll("[data-code] pre")) code.textContent = "";
  if (!run) return;
  show(run);
  for (const name of NUMBERS) fields[name].placeholder = run.used[name];
  if (document.activeElement !== byId("dial")) byId("dial").value = Math.log10(run.step / run.limit);
  byId("scrubber").max = run.epochs;
  byId("lesson").classList.toggle("diverges", run.diverges);
  byId("remedy").hidden = !run.diverges;
  byId("remedy").textContent = `Use ${run.remedy}`;
}

export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
