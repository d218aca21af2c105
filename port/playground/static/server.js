// Requests to the server. A refusal is thrown as the server's own answer, which has a `problem`.

const GONE = 410;

export async function ask(path, options) {
  const response = await fetch(path, { cache: "no-store", ...options }).catch(() => {
    throw { problem: "The playground has stopped. Start it again with: lsqport playground" };
  });
  if (response.status === GONE) return null;
  const answer = await response.json().catch(() => ({ problem: "The playground could not do that. See its terminal." }));
  if (!response.ok) throw answer;
  return answer;
}

function post(path, type, body) {
  return ask(path, { method: "POST", headers: { "Content-Type": type }, body });
}

export async function makeRun(settings) {
  const run = await post("runs", "application/json", settings);
  return { ...run, settings };
}

// The server may have forgotten the run, or been restarted. The same settings then make it again.
export async function askAbout(run, what) {
  const path = `runs/${run.id}/${what}`;
  let answer = await ask(path);
  while (!answer) {
    await makeRun(run.settings);
    answer = await ask(path);
  }
  return answer;
}

export function upload(file, sheet) {
  const query = new URLSearchParams({ name: file.name });
  if (sheet) query.set("sheet", sheet);
  return post(`upload?${query}`, "application/octet-stream", file);
}
